import { NO_JUMPS } from "../../pricers/monte-carlo/jumps.ts";
import { constantVariance } from "../../pricers/pde/diffusion.ts";
import { fromCumulant } from "../from-cumulant.ts";
import { defineModel } from "../model.ts";
import { heston } from "./cumulant.ts";
import { batesProcess } from "./process.ts";

export default defineModel({
  ...fromCumulant(heston),
  process: (values) => batesProcess(values, NO_JUMPS),
  diffusion: (random) => ({ local: constantVariance(1), random }),
});
