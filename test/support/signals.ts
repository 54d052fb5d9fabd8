import { Random } from "../../shared/core/numerics/random.ts";
import { drain } from "./jobs.ts";

/** A price whose next return leans towards the signs of both a and b. */
export function leaningWalk(rows, seed = 1) {
  const random = new Random(seed);
  let [price, lean] = [100, 0];
  const lines = Array.from({ length: rows }, () => {
    price *= 1 + 0.01 * (lean + random.normal());
    const [a, b] = [random.normal(), random.normal()];
    lean = 0.4 * (Math.sign(a) + Math.sign(b));
    return `${price},${a},${b}\n`;
  });
  return `price,a,b\n${lines.join("")}`;
}

/** For each input, the id of a discovery that trades on its sign. */
export async function tradingRules(caller, services, datasetId, inputs) {
  const ids = [];
  for (const input of inputs) {
    const { id } = await caller.post("/v1/jobs/discoveries", {
      datasetId,
      evolve: { kind: "parameters", expression: `k * sign(${input})`, variables: { k: { min: 0.5, max: 1 } } },
      objective: { kind: "trading", price: "price", cost: 0 },
      budgetSeconds: 0.01,
    });
    await drain(services);
    ids.push((await caller.get(`/v1/jobs/${id}`)).result.id);
  }
  return ids;
}
