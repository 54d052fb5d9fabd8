// The day of docs/day.md. Outside the checkout, import from "smilefit/sdk".
import { readFileSync, writeFileSync } from "node:fs";
import { fromFile, type Instrument, Smilefit } from "../sdk/index.ts";

const smilefit = new Smilefit({
  url: process.env.SMILEFIT_URL ?? "http://127.0.0.1:8787",
  apiKey: process.env.SMILEFIT_API_KEY,
});
const file = readFileSync("examples/quotes.csv");
const instruments: Instrument[] = JSON.parse(readFileSync("examples/book.json", "utf8")).instruments;

for (const model of ["heston", "bates", "svi"] as const) {
  const { fit } = await smilefit.createCalibration(fromFile(file, { model, store: false }));
  console.log(model, fit.weightedRmse);
}

const search = await smilefit.createCalibrationJob(fromFile(file, { model: "bates" }));
const id = (await smilefit.waitForJob(search)).id as string;
writeFileSync("report.html", await smilefit.getCalibrationReport({ path: { id } }));

const pricing = await smilefit.createPricesJob({ body: { calibrationId: id, instruments } });
console.table((await smilefit.waitForJob(pricing)).prices);

await smilefit.setSchedule({ path: { underlying: "DEMO" }, body: { models: ["heston"] } });
for (const asOf of ["2026-06-01", "2026-06-02"]) {
  await smilefit.createMarket(fromFile(file, { asOf }));
  await smilefit.waitForJob(await smilefit.createRecalibrationJob({ body: { asOf } }));
}
const { data } = await smilefit.getHistory({ query: { underlying: "DEMO", model: "heston", source: "nightly" } });
console.table(data.map(({ asOf, parameters }) => ({ asOf, ...parameters })));
