import { exponentialJumps } from "../../pricers/monte-carlo/jumps.ts";
import { fromCumulant } from "../from-cumulant.ts";
import { constantVolDynamics } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { kou } from "./cumulant.ts";

export default defineModel({
  ...fromCumulant(kou),
  process: (values) => constantVolDynamics(values.sigma, exponentialJumps(values)),
});
