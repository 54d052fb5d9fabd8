import { calibrations } from "./calibrations.ts";
import type { JobKind } from "./kind.ts";
import { minimizations } from "./minimizations.ts";
import { prices } from "./prices.ts";
import { recalibrations } from "./recalibrations.ts";
import { reviews } from "./reviews.ts";
import { trainings } from "./trainings.ts";

/** A line here gives a kind its route, its entry in openapi.yaml and its place in the workers. */
export const JOB_KINDS: readonly JobKind[] = [calibrations, minimizations, prices, recalibrations, trainings, reviews];
