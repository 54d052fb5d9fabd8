import { once } from "node:events";
import { Agent, type IncomingMessage, request, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createAdaptorServer } from "@hono/node-server";
import { createApp } from "../../functions/api/app.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { transientServices } from "../../shared/features/transient-services.ts";
import { sampleChain, volMarket } from "../../shared/quant/training/sample-chain.ts";
import { syntheticMarket } from "../../shared/quant/training/synthetic-market.ts";

const REQUESTS = 3000;
/** Every so many requests, one is for another model and gives premiums. */
const VARIETY = 50;
const OTHER_MODELS = ["local-vol", "bates", "svi", "sabr", "rough-bergomi"];
/** The process is idle again after so long with no request and under this share of a core, jobs included. */
const IDLE = { ms: 1000, share: 0.05 };

/**
 * V8 compiles code fully only after thousands of calls, and a desk may not make so many in a day. This makes them,
 * over HTTP, on a server of its own that can reach no data. It gives way whenever `served` has work.
 */
export async function warmUp(served: Server, signal: AbortSignal): Promise<void> {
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

  const server = createAdaptorServer({ fetch: createApp(transientServices()).fetch }) as Server;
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

  const random = new Random(0);
  const usual = [3, 4, 5, 6].map((expiries) => {
    const market = volMarket(syntheticMarket(random, { expiries, strikesPerExpiry: 12 }));
    return JSON.stringify({ model: "heston", market, store: false, detail: "summary" });
  });
  const others = OTHER_MODELS.map((model) => JSON.stringify({ model, market: sampleChain(), store: false }));
  try {
    for (let sent = 1; sent <= REQUESTS && !signal.aborted; sent++) {
      await untilIdle();
      const body = sent % VARIETY === 0 ? others[(sent / VARIETY) % others.length] : usual[sent % usual.length];
      const [reply] = await once(request(options).end(body), "response");
      await text(reply);
    }
  } finally {
    served.off("request", noteWork);
    agent.destroy();
    server.close();
  }
}
