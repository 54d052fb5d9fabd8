import * as z from "zod";
import { ExpirySchema } from "../markets/schemas.ts";

const MAX_EXERCISE_DATES = 1000;

/** Of an option. */
export const EXERCISE_TERMS = {
  exercise: z.enum(["european", "american", "bermudan"]).optional().meta({
    description: "By default that of the market, or of the calibration's market, and else european.",
  }),
  exerciseDates: z.array(ExpirySchema).min(1).max(MAX_EXERCISE_DATES).optional().meta({
    description: "When a Bermudan option may be exercised, besides its expiry.",
  }),
};

export const ToleranceSchema = z.number().min(1e-8).max(1e-2).optional().meta({
  description:
    "The error allowed to finite differences, as a share of the strike or payout: by default 1e-5, or 1e-4 where the variance is random.",
});

export const EarlyExerciseSchema = z.number().optional().meta({
  description:
    "For an American or Bermudan option: the part of the price that is above the European option's. `impliedVol` is then that European option's.",
});
