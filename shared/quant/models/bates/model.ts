import { fromCumulant } from "../from-cumulant.ts";
import { batesProcess } from "../heston/process.ts";
import { normalJumps } from "../merton/jump-law.ts";
import { defineModel } from "../model.ts";
import { bates } from "./cumulant.ts";

export default defineModel({
  ...fromCumulant(bates),
  process: (values) => batesProcess(values, normalJumps(values)),
});
