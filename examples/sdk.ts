// Calibrates, prices from the calibration, and runs a global search. Outside the checkout, import from "smilefit/sdk".
import { Smilefit } from "../sdk/index.ts";
import market from "./market.json" with { type: "json" };

const smilefit = new Smilefit({
  url: process.env.SMILEFIT_URL ?? "http://127.0.0.1:8787",
  apiKey: process.env.SMILEFIT_API_KEY,
});

const { id, fit } = await smilefit.createCalibration({ body: { model: "heston", market } });
console.log(`Fast RMSE: ${fit.rmse}`);

const { prices } = await smilefit.priceOptions({
  body: { calibrationId: id, options: [{ expiry: "2026-12-18", strike: 100, type: "call" }] },
});
console.log(`Call: ${prices[0].price}`);

const job = await smilefit.createCalibrationJob({ body: { model: "heston", market } });
console.log(`Global RMSE: ${(await smilefit.waitForJob(job)).fit.rmse}`);
