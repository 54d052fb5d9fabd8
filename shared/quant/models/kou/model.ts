import { fromCumulant } from "../from-cumulant.ts";
import { constantVolProcess } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { kou } from "./cumulant.ts";
import { exponentialJumps } from "./jump-law.ts";

export default defineModel({
  ...fromCumulant(kou),
  process: (values) => constantVolProcess(values.sigma, exponentialJumps(values)),
});
