import { normalJumps } from "../../pricers/monte-carlo/jumps.ts";
import { fromCumulant } from "../from-cumulant.ts";
import { constantVolDynamics } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { merton } from "./cumulant.ts";

export default defineModel({
  ...fromCumulant(merton),
  process: (values) => constantVolDynamics(values.sigma, normalJumps(values)),
});
