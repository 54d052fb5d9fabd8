import { fromSlices } from "../from-slices.ts";
import { defineModel } from "../model.ts";
import { sabrFitter } from "./fitter.ts";

export default defineModel({ ...fromSlices(sabrFitter), takesNormalVols: true, keepsCalendarArbitrage: true });
