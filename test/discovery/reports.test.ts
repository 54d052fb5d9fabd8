import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { normalCdf } from "../../shared/core/numerics/normal.ts";
import { Random } from "../../shared/core/numerics/random.ts";
import { createDataset } from "../../shared/features/datasets/upload.ts";
import { testApi } from "../support/api.ts";
import { drain } from "../support/jobs.ts";

const api = testApi();
const example = (name) => readFileSync(`examples/discovery/${name}.csv`, "utf8");
const tuned = (expression, min, max) => ({ kind: "parameters", expression, variables: { k: { min, max } } });

async function discovered(text, evolve, objective, budgetSeconds = 0.01) {
  const datasetId = (await createDataset(api.services, text)).id;
  const job = await api.post("/v1/jobs/discoveries", { datasetId, evolve, objective, budgetSeconds });
  await drain(api.services);
  const { result, error } = await api.get(`/v1/jobs/${job.id}`);
  expect(error).toBeUndefined();
  const page = async () => (await api.send("GET", `/v1/discoveries/${result.id}/report`)).text.split("<script>")[0];
  const options = [...(await page()).matchAll(/data-option="([^"]*)"/g)].map(([, json]) =>
    json.replaceAll("&quot;", '"'),
  );
  expect(options.join()).not.toContain("null");
  const series = options.flatMap((json) => JSON.parse(json).series);
  return { ...result, page, dataOf: (name) => series.find((each) => each.name === name).data };
}

test("the equity curve ends within 0.1% of the total return that the result states", async () => {
  const objective = { kind: "trading", price: "price", cost: 0.001 };
  const { dataOf, training, sealed, page, datasetId } = await discovered(
    example("signals").split("\n", 901).join("\n"),
    tuned("k * sign(flow * sentiment)", 0, 1),
    objective,
  );
  const curve = dataOf("After costs");
  const sealedGain = curve.at(-1)[1] - curve.at(-1 - 179)[1];
  expect(sealedGain / (100 * sealed.totalReturn)).toBeCloseTo(1, 3);
  expect(training.sharpe).toBeGreaterThan(0.1);
  expect(await page()).toMatch(/Equity.*Sealed.*The signal.*The front/s);
  await api.call("DELETE", `/v1/datasets/${datasetId}`);
  expect(await page()).toMatch(/The dataset has been deleted.*The front/s);
});

test("a column's name stays text in a regression's page", async () => {
  const target = "<img src=x>";
  const { page, dataOf } = await discovered(
    example("options").replace("price", target),
    tuned("k * spot * vol * sqrt(years)", 0, 1),
    { kind: "regression", target },
  );
  expect(await page()).not.toContain("<img");
  expect([dataOf("Training").length, dataOf("Sealed").length]).toEqual([320, 80]);
});

test.each([
  ["parameters", tuned("log(k * impliedVol / garchVol)", 0.01, 0.1)],
  ["formula", { kind: "formula", inputs: ["impliedVol"] }],
  ["network", { kind: "network", inputs: ["impliedVol"] }],
])(
  "a forecast by %s that reads the true vol beats GARCH, and its slices sum to 100% within 0.5 points",
  async (_, evolve) => {
    const { sealed, dataOf } = await discovered(
      example("returns"),
      evolve,
      { kind: "distribution", price: "close" },
      0.1,
    );
    expect(sealed.crps).toBeLessThan(sealed.garchCrps);
    expect(dataOf("Share of sealed returns").reduce((sum, share) => sum + share)).toBeCloseTo(100, 0);
  },
);

const CALL = { kind: "hedging", price: "price", type: "call", strikeRatio: 1, rows: 20, cost: 0.005, riskAversion: 50 };

test.each([
  ["parameters", tuned("delta + k * (0.5 - delta)", 0, 0.5)],
  ["formula", { kind: "formula" }],
  ["network", { kind: "network" }],
])("a hedge by %s costs less than the delta hedge, and its page draws each sealed option", async (_, evolve) => {
  const { sealed, dataOf } = await discovered(example("prices"), evolve, CALL, 0.05);
  expect(sealed.price).toBeLessThan(sealed.deltaHedgePrice);
  expect(dataOf("This hedge")).toHaveLength(sealed.options);
});

test("on Gaussian returns with no costs, a search finds Black and Scholes's delta, and their price within 2%", async () => {
  const random = new Random(3);
  let price = 100;
  const prices = Array.from({ length: 20_001 }, () => (price *= 1 + random.normal(0.001, 0.01)));
  const { expression, training } = await discovered(
    `price\n${prices.join("\n")}`,
    { kind: "formula" },
    { ...CALL, cost: 0 },
    0.1,
  );
  expect(expression).toBe("delta");
  expect(Math.abs(training.meanCost / (2 * normalCdf(0.005 * Math.sqrt(CALL.rows)) - 1) - 1)).toBeLessThan(0.02);
});
