import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import type { Marks } from "../shared/features/marks/schemas.ts";
import type { Market } from "../shared/quant/market/market.ts";
import { nameOf } from "./support/markets.ts";
import { runPeer } from "./support/peer.ts";
import { withServer } from "./support/server.ts";
import { printTable, time } from "./support/timing.ts";

const MODELS = ["local-vol", "svi", "sabr", "heston"];
const SECONDS = 0.4;

/** The default table of marks and one price by delta, over HTTP, beside a script that reads Heston's from QuantLib. */
export async function benchMarks(markets: Market[]): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  await withServer(async ({ call }) => {
    for (const market of markets) {
      for (const model of MODELS) {
        const { id, parameters } = await call<Calibration>("/v1/calibrations", { model, market, detail: "summary" });
        const path = `/v1/calibrations/${id}/marks`;
        const { data } = await call<Marks>(path);
        const price = { calibrationId: id, options: [{ expiry: data[0].tenor, delta: 0.25, type: "put" }] };
        const days = data.map(({ years }) => Math.max(Math.round(365 * years), 1));
        rows.push({
          "Market, quotes": nameOf(market),
          Model: model,
          Tenors: data.length,
          Table: (await time(() => call(path), SECONDS)).p50,
          "Price by delta": (await time(() => call("/v1/prices", price), SECONDS)).p50,
          "QuantLib, without variance swaps":
            model === "heston" ? runPeer<{ ms: number }>("marks.py", { parameters, days }).ms : "–",
        });
      }
    }
  });
  printTable("Marks over HTTP, in ms", rows);
}
