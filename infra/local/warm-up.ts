import type { Hono } from "hono";
import { Random } from "../../shared/numerics/random.ts";
import { volMarket } from "../../shared/training/sample-chain.ts";
import { syntheticMarket } from "../../shared/training/synthetic-market.ts";

const MARKETS = 4;
const ROUNDS = 12;

/** Loads the networks and has V8 compile the fast path, so that the first caller gets the speed of the thousandth. */
export async function warmUp(app: Hono): Promise<void> {
  await app.request("/v1/models");
  const random = new Random(0);
  const bodies = Array.from({ length: MARKETS }, () => {
    const market = volMarket(syntheticMarket(random, { expiries: 8, strikesPerExpiry: 40 }));
    return JSON.stringify({ model: "heston", market, store: false, detail: "summary" });
  });
  for (let round = 0; round < ROUNDS; round++) {
    for (const body of bodies)
      await app.request("/v1/calibrations", { method: "POST", headers: { "content-type": "application/json" }, body });
  }
}
