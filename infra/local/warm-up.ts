import { once } from "node:events";
import { Agent, request, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { createAdaptorServer } from "@hono/node-server";
import { createApp } from "../../functions/api/app.ts";
import { Random } from "../../shared/numerics/random.ts";
import { transientServices } from "../../shared/service/services.ts";
import { sampleChain, volMarket } from "../../shared/training/sample-chain.ts";
import { syntheticMarket } from "../../shared/training/synthetic-market.ts";

const REQUESTS = 3000;
/** Every so many requests, one is for another model and gives premiums. */
const VARIETY = 100;
const OTHER_MODELS = ["bates", "svi", "sabr", "rough-bergomi"];

/**
 * V8 compiles code fully only after thousands of calls, and a desk may not make so many in a day. This makes them,
 * over HTTP, on a server of its own that can reach no data. It gives way as soon as `isWanted` says no.
 */
export async function warmUp(isWanted: () => boolean): Promise<void> {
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
    for (let sent = 1; sent <= REQUESTS && isWanted(); sent++) {
      const body = sent % VARIETY === 0 ? others[(sent / VARIETY) % others.length] : usual[sent % usual.length];
      const [reply] = await once(request(options).end(body), "response");
      await text(reply);
    }
  } finally {
    agent.destroy();
    server.close();
  }
}
