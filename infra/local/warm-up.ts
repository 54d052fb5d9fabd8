import { once } from "node:events";
import { Agent, type IncomingMessage, request, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../../shared/core/numerics/random.ts";
import { DAY_MS, dateOf } from "../../shared/core/tables/iso-dates.ts";
import type { Market } from "../../shared/quant/market/market.ts";
import { sampleChain, volMarket } from "../../shared/quant/training/sample-chain.ts";
import { syntheticMarket } from "../../shared/quant/training/synthetic-market.ts";

const REQUESTS = 3000;
/** Every so many requests, one is for another model and gives premiums. */
const VARIETY = 50;
const OTHER_MODELS = ["local-vol", "bates", "svi", "sabr", "rough-bergomi"];
/** Every so many requests, one closes its connection. */
const CONNECTION_USES = 97;
/** The process is idle again after so long with no request and under this share of a core, jobs included. */
const IDLE = { ms: 1000, share: 0.05 };

/** The market with dates for its expiries, and whole numbers for its strikes. */
function dated(market: Market): Market {
  const dateAt = (years: unknown): string =>
    dateOf(new Date(Date.parse(market.asOf) + Math.ceil(365 * Number(years)) * DAY_MS).toISOString());
  return {
    ...market,
    forwards: market.forwards?.map((forward) => ({ ...forward, expiry: dateAt(forward.expiry) })),
    quotes: market.quotes.map((quote) => ({
      ...quote,
      expiry: dateAt(quote.expiry),
      strike: Math.round(quote.strike),
    })),
  };
}

/** V8 discards compiled code when an object of a new shape reaches it, so these are written as desks variously write them. */
function usualRequests(): object[] {
  const random = new Random(0);
  const spellings: ((market: Market) => object)[] = [
    (market) => ({ market }),
    (market) => ({ market: { ...market, spot: undefined }, weighting: "uniform" }),
    (market) => ({ market: { ...market, forwards: undefined, rate: 0.04, dividendYield: 0.015 } }),
    (market) => ({ market: dated(market), weighting: "uniform" }),
  ];
  return spellings.map((spelled, i) => ({
    model: "heston",
    ...spelled(volMarket(syntheticMarket(random, { expiries: 3 + i, strikesPerExpiry: 12 }))),
    store: false,
    detail: "summary",
  }));
}

/**
 * V8 compiles code fully only after thousands of calls, and a desk may not make so many in a day. This makes them,
 * over HTTP, on `server`: a twin of `served` that can reach no data. It gives way whenever `served` has work.
 */
export async function warmUp(served: Server, server: Server, signal: AbortSignal): Promise<void> {
  let isBusy = false;
  const noteWork = ({ method }: IncomingMessage): void => {
    isBusy ||= method === "POST";
  };
  async function untilIdle(): Promise<void> {
    while (isBusy) {
      isBusy = false;
      const before = process.cpuUsage();
      await sleep(IDLE.ms, undefined, { signal });
      isBusy ||= process.cpuUsage(before).user > 1000 * IDLE.ms * IDLE.share;
    }
  }
  served.on("request", noteWork);

  await once(server.listen(0, "127.0.0.1"), "listening");
  const agent = new Agent({ keepAlive: true });
  const { port } = server.address() as AddressInfo;
  const options = {
    host: "127.0.0.1",
    port,
    agent,
    method: "POST",
    path: "/v1/calibrations",
    headers: { "content-type": "application/json" },
  };

  const usual = usualRequests().map((body) => JSON.stringify(body));
  const others = OTHER_MODELS.map((model) => JSON.stringify({ model, market: sampleChain(), store: false }));
  try {
    for (let sent = 1; sent <= REQUESTS && !signal.aborted; sent++) {
      await untilIdle();
      const body = sent % VARIETY === 0 ? others[(sent / VARIETY) % others.length] : usual[sent % usual.length];
      const [reply] = await once(request(options).end(body), "response");
      await text(reply);
      if (sent % CONNECTION_USES === 0) agent.destroy();
    }
  } finally {
    served.off("request", noteWork);
    agent.destroy();
    server.close();
  }
}
