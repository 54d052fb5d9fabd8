import { expect, test } from "vitest";
import { laboratory, tableOf } from "../support/discovery.ts";

const { discover } = laboratory();
const FORMULA = { kind: "formula" };
const tuning = (expression, variables) => ({ kind: "parameters", expression, variables });
const regress = (draw, evolve) =>
  discover(tableOf(100, draw), { evolve, objective: { kind: "regression", target: "y" }, budgetSeconds: 0.02 });

/** `draw` gives each row's signal, and the return into the next row. */
function trade(draw) {
  let price = 100;
  const table = tableOf(500, (random, row) => {
    const [signal, move] = draw(random, row);
    const cells = { price, signal };
    price *= 1 + move;
    return cells;
  });
  const evolve = tuning("k * signal", { k: { min: 1, max: 2, integer: true } });
  return discover(table, { evolve, objective: { kind: "trading", price: "price", cost: 0 }, budgetSeconds: 0.02 });
}

test("noise about a high level is luck, and its baseline has the noise's deviation, to 0.3", async () => {
  const draw = (random) => ({ x: random.normal(), y: 1e5 + random.normal() });
  for (const evolve of [FORMULA, tuning("k + 0 * x", { k: { min: 0, max: 2e5 } })]) {
    const { isSignificant, sealed, baseline } = await regress(draw, evolve);
    expect(isSignificant).toBe(false);
    for (const { rmse } of [sealed, baseline]) expect(Math.abs(rmse - 1)).toBeLessThan(0.3);
  }
});

test("a lag that is 0 only inside the bounds cannot read the target", async () => {
  const evolve = tuning("lag(y, abs(n))", { n: { min: -3, max: 3, integer: true } });
  const found = await regress((random) => ({ x: random.normal(), y: random.normal() }), evolve);
  expect(found.point.n).not.toBe(0);
  expect(found.isSignificant).toBe(false);
});

test("an input whose changes float32 cannot see is refused, not dropped as useless", async () => {
  const draw = (_, row) => ({ x: 1e9 + (row % 3), y: row % 3 });
  await expect(regress(draw, FORMULA)).rejects.toThrow("x changes by under a millionth");
});

test("the verdict says when a sealed row ruled out the first choice", async () => {
  const draw = (_, row) => ({ x: row === 99 ? 0 : 1 + (row % 17), y: 1 / (1 + (row % 17)) });
  expect((await regress(draw, FORMULA)).verdict).toContain("The first choice, 1 / x, was passed over");
});

test("a target that is constant in the sealed rows has no R² there", async () => {
  const draw = (random, row) => ({ x: random.normal(), y: row < 80 ? random.normal() : 1.1 });
  expect((await regress(draw, FORMULA)).sealed).not.toHaveProperty("rSquared");
});

test("one winning trade in the sealed rows does not make a rule significant", async () => {
  const found = await trade((random, row) => (row % 400 < 40 && row < 401 ? [1, 0.01] : [0, random.normal(0, 0.01)]));
  expect(found.deflatedSharpe).toBeGreaterThan(0.95);
  expect(found.isSignificant).toBe(false);
});

test("a rule that only rides the drift is said to add nothing to it", async () => {
  const found = await trade((random) => [1, random.normal(0.005, 0.01)]);
  expect(found.verdict).toContain("adds nothing to the price's drift");
});

test("a gain that comes only from the target leaving its old mean is not significant", async () => {
  const draw = (random, row) => ({
    x: row < 80 ? random.normal() : 5,
    y: row < 80 ? random.normal() : random.normal(9),
  });
  const found = await regress(draw, tuning("k * x", { k: { min: 1, max: 2, integer: true } }));
  expect(found.sealed.rmse).toBeLessThan(found.baseline.rmse / 2);
  expect(found).toMatchObject({ isSignificant: false, verdict: expect.stringContaining("explains none") });
});

test("a very averse seller's price is the loss in a crash, to 0.02", async () => {
  let price = 100;
  const table = tableOf(400, (random, row) => {
    price *= row === 351 ? 0.5 : 1 + random.normal(0, 0.01);
    return { price, row };
  });
  const { sealed, verdict } = await discover(table, {
    evolve: tuning("k * delta", { k: { min: 1, max: 1 } }),
    objective: { kind: "hedging", price: "price", type: "call", strikeRatio: 1, rows: 2, cost: 0, riskAversion: 1e4 },
    budgetSeconds: 0.02,
  });
  // Half a unit is held as the spot halves.
  for (const each of [sealed.price, sealed.deltaHedgePrice]) expect(Math.abs(each - 0.25)).toBeLessThan(0.02);
  expect(verdict).toContain(`its price is ${Number(sealed.price.toPrecision(4))},`);
});
