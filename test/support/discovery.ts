import { Random } from "../../shared/core/numerics/random.ts";
import { createDataset } from "../../shared/features/datasets/upload.ts";
import { discoveries } from "../../shared/features/discoveries/job.ts";
import { predict } from "../../shared/features/discoveries/predictions.ts";
import { memoryServices, runJob } from "./jobs.ts";

/** A table is a list of rows, each an object of numbers. */
export function tableOf(rows, draw, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: rows }, (_, row) => draw(random, row));
}

/** The next return leans by `edge` deviations towards the sign of a × b. */
export function market(rows, edge, seed = 1) {
  let price = 100;
  return tableOf(
    rows,
    (random) => {
      const row = { price, a: random.normal(), b: random.normal(), c: random.normal() };
      price *= 1 + 0.002 * (edge * Math.sign(row.a * row.b) + random.normal());
      return row;
    },
    seed,
  );
}

export function laboratory(services = memoryServices()) {
  const csvOf = (table) => [Object.keys(table[0]), ...table.map(Object.values)].map((cells) => cells.join()).join("\n");
  const upload = async (table) => (await createDataset(services, csvOf(table))).id;
  return {
    services,
    upload,
    discover: async (table, request) => runJob(discoveries, { datasetId: await upload(table), ...request }, services),
    predict: async ({ id }, table, more) => predict(services, id, { datasetId: await upload(table), ...more }),
  };
}
