import { fromSlices } from "../from-slices.ts";
import { defineModel } from "../model.ts";
import { sviFitter } from "./fitter.ts";

export default defineModel(fromSlices(sviFitter));
