import { exponentialJumps } from "../../pricers/monte-carlo/jumps.ts";
import { fromCumulant } from "../from-cumulant.ts";
import { constantVolProcess } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { kou } from "./cumulant.ts";

export default defineModel({
  ...fromCumulant(kou),
  process: (values) => constantVolProcess(values.sigma, exponentialJumps(values)),
});
