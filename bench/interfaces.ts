import { execFileSync } from "node:child_process";
import { type CalibrationRequest, Smilefit } from "../sdk/index.ts";
import type { Calibration } from "../shared/contract/calibration.ts";
import type { Market } from "../shared/market/market.ts";
import { type Client, withIdleServer, withServer } from "./support/server.ts";
import { printTable, time } from "./support/timing.ts";

const PATHS = 2 ** 14;

function casesOf({ call, job, url }: Client, idle: Client, market: Market, id: string): Record<string, () => unknown> {
  const packed = (body: object): Buffer => Buffer.from(JSON.stringify(body));
  const bare = { model: "heston", market, store: false, detail: "summary" } as const;
  const options = market.quotes.map(({ expiry, strike }) => ({ expiry, strike, type: "call" }));
  const instruments = options.filter((_, i) => i % 50 === 0).map((option) => ({ kind: "european", ...option }));
  const [summary, whole, stored] = [bare, { ...bare, detail: "quotes" }, { model: "heston", market }].map(packed);
  const [prices, snapshot] = [{ calibrationId: id, options }, market].map(packed);
  const sdk = new Smilefit({ url });
  const command = (line: string, input?: Buffer) => () =>
    execFileSync(process.execPath, ["dist/cli.js", ...line.split(" ")], { input });
  return {
    "A server that does nothing": () => idle.call("/", summary),
    "Calibrate: summary, not stored": () => call("/v1/calibrations", summary),
    "The same by the SDK": () => sdk.createCalibration({ body: bare as CalibrationRequest }),
    "Calibrate: every quote, not stored": () => call("/v1/calibrations", whole),
    "Calibrate: every quote, stored (the default)": () => call("/v1/calibrations", stored),
    "Read a calibration": () => call(`/v1/calibrations/${id}`),
    "List 20 calibrations": () => call("/v1/calibrations"),
    History: () =>
      call(`/v1/history?${new URLSearchParams({ underlying: market.underlying, model: "heston", limit: "20" })}`),
    "Price as many options, with Greeks": () => call("/v1/prices", prices),
    Sensitivity: () => call(`/v1/calibrations/${id}/sensitivity`),
    Report: () => call(`/v1/calibrations/${id}/report`),
    "Store a market": () => call("/v1/markets", snapshot),
    "Job: global calibration": () => job("calibrations", bare),
    "Job: a fiftieth as many options, 16,384 paths": () =>
      job("prices", { calibrationId: id, instruments, paths: PATHS }),
    "smilefit calibrate": command("calibrate -", summary),
    "smilefit calibrate --url": command(`calibrate - --url ${url}`, summary),
    "smilefit calibrate --global": command("calibrate - --global", summary),
    "smilefit store": command(`store - --url ${url}`, snapshot),
  };
}

/** Heston through each endpoint and interface. */
export async function benchInterfaces(markets: Market[]): Promise<void> {
  const rows = new Map<string, Record<string, string | number>>();
  for (const market of markets) {
    await withIdleServer((idle) =>
      withServer(async (client) => {
        const { id } = await client.call<Calibration>("/v1/calibrations", { model: "heston", market });
        for (const [Call, work] of Object.entries(casesOf(client, idle, market, id as string))) {
          const { p50 } = await time(work, 0.4, 3);
          rows.set(Call, { Call, ...rows.get(Call), [`${market.quotes.length.toLocaleString("en")} quotes`]: p50 });
        }
      }),
    );
  }
  printTable("Heston through each endpoint and interface (median milliseconds)", [...rows.values()]);
}
