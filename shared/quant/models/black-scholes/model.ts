import { NO_JUMPS } from "../../pricers/monte-carlo/jumps.ts";
import { constantVariance } from "../../pricers/pde/diffusion.ts";
import { fromCumulant } from "../from-cumulant.ts";
import { constantVolProcess } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { blackScholes } from "./cumulant.ts";

export default defineModel({
  ...fromCumulant(blackScholes),
  process: ({ sigma }) => constantVolProcess(sigma, NO_JUMPS),
  diffusion: ({ sigma }) => ({ local: constantVariance(sigma * sigma) }),
});
