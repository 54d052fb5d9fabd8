import { InferenceSession, Tensor } from "onnxruntime-node";
import { describe, expect, test } from "vitest";
import { ANY_NAME, parseExpression } from "../../shared/core/expressions/parse.ts";
import { mean } from "../../shared/core/numerics/statistics.ts";
import { discoveries } from "../../shared/features/discoveries/job.ts";
import { getOnnx } from "../../shared/features/discoveries/store.ts";
import { runQueued } from "../../shared/platform/jobs/run-task.ts";
import { History } from "../../shared/quant/discovery/history.ts";
import { trading } from "../../shared/quant/discovery/objectives/trading.ts";
import { Scoring } from "../../shared/quant/discovery/scoring.ts";
import { testApi } from "../support/api.ts";
import { laboratory, market, tableOf } from "../support/discovery.ts";

const { services, upload, discover, predict } = laboratory();
const api = testApi(services);
const REGRESSION = { kind: "regression", target: "y" };
const TRADING = { kind: "trading", price: "price", cost: 1e-5 };
const CROSSING = {
  kind: "parameters",
  expression: "sign(sma(price, fast) - sma(price, slow))",
  variables: { fast: { min: 2, max: 5, integer: true }, slow: { min: 20, max: 24, integer: true } },
};
const law = (truth, rows = 200, seed = 1) =>
  tableOf(
    rows,
    (random) => {
      const row = { a: random.uniform(1, 3), b: random.uniform(1, 3), c: random.uniform(1, 3) };
      return { ...row, y: truth(row, random) };
    },
    seed,
  );
const largestMiss = (values, wanted) => Math.max(...wanted.map((value, row) => Math.abs(values[row] - value)));

describe("regression", () => {
  test("an exact formula is recovered to 1e-12 and printed plainly, drops the idle input, and ends the search", async () => {
    const truth = ({ a, b }) => (3 * a * Math.sin(b)) / b + 2;
    const found = await discover(law(truth), {
      evolve: { kind: "formula" },
      objective: REGRESSION,
      budgetSeconds: 100,
    });
    expect(found).toMatchObject({ expression: "3 * a * sin(b) / b + 2", droppedInputs: ["c"], isSignificant: true });
    expect(found.front.filter(({ isChosen }) => isChosen)).toHaveLength(1);
    const fresh = law(truth, 50, 2);
    const { values } = await predict(
      found,
      fresh.map(({ a, b }) => ({ a, b })),
    );
    expect(
      largestMiss(
        values,
        fresh.map(({ y }) => y),
      ),
    ).toBeLessThan(1e-12);
  });

  test("a caller's real and whole numbers are recovered, to 1e-9", async () => {
    const variables = { k: { min: 0, max: 10 }, n: { min: -3, max: 5, integer: true }, rate: { min: -2, max: 2 } };
    const evolve = { kind: "parameters", expression: "k * a^n * exp(rate * b)", variables };
    const { point } = await discover(
      law(({ a, b }) => 2.5 * a ** 3 * Math.exp(-0.7 * b)),
      { evolve, objective: REGRESSION },
    );
    expect(point).toEqual({ k: expect.closeTo(2.5, 9), n: 3, rate: expect.closeTo(-0.7, 9) });
  });

  test("times too large for float32 are searched in float64, and give their period to 1e-6", async () => {
    const table = tableOf(100, (_, row) => ({ t: 1.7e12 + 10 * row, y: Math.sin((10 * row) / 300) }));
    const evolve = {
      kind: "parameters",
      expression: "sin((t - 1.7e12) / p)",
      variables: { p: { min: 100, max: 900 } },
      optimizer: { polish: false, islands: 1 },
    };
    expect((await discover(table, { evolve, objective: REGRESSION })).point.p).toBeCloseTo(300, 6);
  });

  test("a network's ONNX model gives its predictions, to 1e-9", async () => {
    const table = law(
      ({ a, b }, random) => Math.tanh(2 * a - 4) * Math.tanh(2 * b - 4) + 0.3 * a + random.normal(0, 0.05),
    );
    const found = await discover(table, { evolve: { kind: "network" }, objective: REGRESSION, budgetSeconds: 0.1 });
    expect(found.network.units).toBeGreaterThan(0);
    expect(found.sealed.rSquared).toBeGreaterThan(0.95);
    const session = await InferenceSession.create(await getOnnx(services.store, found.id));
    const cells = Float64Array.from(table.flatMap((row) => found.network.inputs.map((name) => row[name])));
    const { outputs } = await session.run({ inputs: new Tensor(cells, [table.length, found.network.inputs.length]) });
    expect(largestMiss(outputs.data, (await predict(found, table)).values)).toBeLessThan(1e-9);
  });
});

describe("trading", () => {
  const request = { evolve: { kind: "formula" }, objective: TRADING, budgetSeconds: 0.15 };

  test("a planted signal is found and called significant, and noise is called luck", async () => {
    const found = await discover(market(1500, 0.5), request);
    expect(found).toMatchObject({ isSignificant: true, droppedInputs: ["price", "c"] });
    expect(found.sealed.sharpe).toBeGreaterThan(0.35);
    const noise = await discover(market(1500, 0), request);
    expect(noise.verdict).toMatch(/^This is no better than luck/);
    expect(noise.deflatedSharpe).toBeLessThan(0.95);
  });

  test("the result depends neither on the sealed rows nor on the order in which islands run", async () => {
    const table = market(600, 0.3);
    const small = { ...request, budgetSeconds: 0.05 };
    const first = await discover(table, small);
    const altered = table.map((row, i) =>
      i < first.rows.sealed.from ? row : { ...row, price: row.price * (1 + (i % 7) / 100), a: -row.a },
    );
    const { id } = await api.post("/v1/jobs/discoveries", { datasetId: await upload(altered), ...small });
    await runQueued(services, [discoveries], () => services.queue.bodies.reverse());
    const { result } = await api.get(`/v1/jobs/${id}`);
    for (const field of ["expression", "front", "folds", "training", "trials"])
      expect(result[field]).toEqual(first[field]);
    expect(result.sealed).not.toEqual(first.sealed);
    expect(first.rows).toMatchObject({
      searched: { to: 359 },
      validation: { from: 360, to: 479 },
      sealed: { from: 480, to: 599 },
    });
  });

  test("a tuned rule's positions are those of its parameters, in any range of rows, and each point is one trial", async () => {
    const table = market(400, 0);
    const found = await discover(table, { evolve: CROSSING, objective: TRADING, budgetSeconds: 0.05 });
    const average = (row, n) => mean(table.slice(row - n + 1, row + 1).map(({ price }) => price));
    const { fast, slow } = found.point;
    const wanted = table.map((_, row) => Math.sign(average(row, fast) - average(row, slow)));
    expect(await predict(found, table)).toEqual({ firstRow: slow - 1, values: wanted.slice(slow - 1) });
    expect(await predict(found, table, { from: 100, to: 110 })).toEqual({
      firstRow: 100,
      values: wanted.slice(100, 110),
    });
    expect(found.trials).toBe(20);
    await expect(predict(found, table.slice(0, 5))).rejects.toThrow("No row is left to predict");
    await expect(predict(found, [{ a: 1, b: 2 }])).rejects.toThrow('no column of numbers "price"');
    await expect(predict(found, table, { levels: [0.5] })).rejects.toThrow("Only a distribution");
  });

  test("a history that is streamed in spans has the totals of the whole, to 1e-5", async () => {
    const price = Float64Array.from(market(20_000, 0), (row) => row.price);
    const objective = trading(TRADING);
    const history = new History(
      { rows: price.length, read: async (_, from, to) => price.subarray(from, to) },
      objective,
      ["price"],
    );
    const [goal, rows] = [
      { objective, facts: { variance: 4e-6 } },
      { from: 200, to: 19_999 },
    ];
    const rule = [parseExpression("50 * log(ema(price, 30) / lag(sma(price, 100), 5))", ANY_NAME)];
    const scoring = new Scoring(goal, "float64", await history.span(rows, 200));
    const others = Array.from({ length: 30 }, (_, n) => [parseExpression(`sma(price, ${n + 1})`, ANY_NAME)]);
    const [streamed] = await history.totals(goal, "float64", [rule, ...others], rows);
    for (const [i, total] of scoring.totalsOf(scoring.outputs(rule)).entries())
      expect(Math.abs(streamed[i] / total - 1)).toBeLessThan(1e-5);
  });
});

test("a discovery is listed, read and deleted, outlives its dataset, and names a row where it is undefined", async () => {
  const evolve = { kind: "parameters", expression: "k * log(a)", variables: { k: { min: 0, max: 5 } } };
  const found = await discover(
    law(({ a }) => 2 * Math.log(a)),
    { evolve, objective: REGRESSION },
  );
  await api.call("DELETE", `/v1/datasets/${found.datasetId}`);
  const path = `/v1/discoveries/${found.id}`;
  expect((await api.get("/v1/discoveries?limit=1")).data).toMatchObject([
    { id: found.id, expression: found.expression },
  ]);
  expect(await api.get(path)).toEqual(found);
  const refused = await api.send("POST", `${path}/predictions`, {
    datasetId: await upload([
      { a: 2, b: 1 },
      { a: -1, b: 1 },
    ]),
  });
  expect(refused.body).toMatchObject({ status: 422, detail: expect.stringContaining("at row 1") });
  expect((await api.send("GET", `${path}/onnx`)).body.detail).toContain("not a network");
  await api.call("DELETE", path);
  expect((await api.send("GET", path)).status).toBe(404);
});

const rule = (expression, variables = { n: { min: 1, max: 9, integer: true } }) => ({
  evolve: { kind: "parameters", expression, variables },
});
test.each([
  [rule("lag(a, n - 2)"), "/evolve/expression", "no expression can read a later row"],
  [rule("sma(a, b) * n"), "/evolve/expression", "not the column b"],
  [rule("sma(a, 1e6 * n)"), "/evolve/expression", "may look back"],
  [rule("sma(a, 20 * n)"), "/datasetId", "since it looks back"],
  [rule("n * z"), "/evolve/expression", "neither a variable nor a column"],
  [rule("a"), "/evolve/expression", "does not use the variable n"],
  [rule("a", { a: { min: 0, max: 1 } }), "/evolve/expression", "both a variable and a column"],
  [rule("sma(y, n)"), "/evolve/expression", "reads the target"],
  [rule("n * log(-a)"), "/evolve/expression", "no finite value"],
  [rule("n * a", { n: { min: 0.5, max: 2, integer: true } }), "/evolve/variables/n", "must be whole"],
  [{ evolve: { kind: "formula", inputs: ["a", "y"] } }, "/evolve/inputs/1", "is the target"],
  [{ evolve: { kind: "network", inputs: ["z"] } }, "/evolve/inputs/0", 'no column of numbers "z"'],
  [{ evolve: { kind: "formula", inputs: [] } }, "/evolve/inputs", "from 1 to 50 inputs"],
  [{ objective: { ...TRADING, price: "a", cost: 5 } }, "/objective/cost", "basis point"],
  [{ table: law(({ a }) => a, 30) }, "/datasetId", "has 30 rows"],
  [{ table: law(({ a }) => 1e-30 * a) }, "/datasetId", "rescale it"],
  [{ table: law(({ a }) => 1e9 + a) }, "/datasetId", "subtract its level"],
  [{ table: law(() => 7) }, "/objective/target", "nothing is left to explain"],
  [{ table: law(({ a }) => a).with(190, { a: 1, b: "", c: 1, y: 1 }) }, "/datasetId", "b has a gap in row 190"],
  [
    {
      table: law(({ a }) => a).map((row, i) => ({ ...row, Ticker: i % 2 ? "AAA" : "BBB", price: i % 2 ? 10 : 500 })),
      objective: { kind: "trading", price: "price", cost: 0 },
    },
    "/datasetId",
    "not one series",
  ],
])(
  "bad request %# is refused at once, with its cause",
  async ({ table = law(({ a }) => a), ...change }, pointer, cause) => {
    const request = { datasetId: await upload(table), evolve: { kind: "formula" }, objective: REGRESSION, ...change };
    const { body } = await api.send("POST", "/v1/jobs/discoveries", request);
    expect(body).toMatchObject({ status: 422, errors: [{ pointer, detail: expect.stringContaining(cause) }] });
  },
);

test("rows of several instruments may be regressed on, since each stands alone", async () => {
  const table = law(({ a }) => 2 * a).map((row, i) => ({ ...row, symbol: i % 2 ? "AAA" : "BBB" }));
  const request = { datasetId: await upload(table), evolve: { kind: "formula" }, objective: REGRESSION };
  expect((await api.send("POST", "/v1/jobs/discoveries", request)).status).toBe(202);
});

test("a rule that reads earlier rows does not predict on instruments that take turns", async () => {
  const table = law(({ a }) => a);
  const evolve = { kind: "parameters", expression: "k * lag(a, 1)", variables: { k: { min: -1, max: 1 } } };
  const found = await discover(table, { evolve, objective: REGRESSION });
  const panel = table.map((row, i) => ({ ...row, ticker: i % 2 ? "AAA" : "BBB" }));
  await expect(predict(found, panel)).rejects.toThrow(/not one series/);
});
