import { fromCumulant } from "../from-cumulant.ts";
import { constantVolProcess } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { merton } from "./cumulant.ts";
import { normalJumps } from "./jump-law.ts";

export default defineModel({
  ...fromCumulant(merton),
  process: (values) => constantVolProcess(values.sigma, normalJumps(values)),
});
