import type { ExogenousInput } from "../../core/networks/surrogate.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import type { Values } from "../models/parameters.ts";

/** A value this many deviations out is more likely in another unit than true, and counts as absent. */
const IMPLAUSIBLE = 8;
const FURTHEST_TRAINED = 3;
/** Their weights start at zero and tuning takes small steps, so the inputs are large to let them catch up. */
const GAIN = 16;

export function variableOf(values: Values | undefined, name: string): number | undefined {
  return values && Object.hasOwn(values, name) ? values[name] : undefined;
}

/** One input for each variable. An absent one is read as its mean. */
export function encodeExogenous(inputs: readonly ExogenousInput[] = [], values?: Values): number[] {
  return inputs.map(({ name, mean, deviation }) => {
    const score = ((variableOf(values, name) ?? Number.NaN) - mean) / deviation;
    return Math.abs(score) < IMPLAUSIBLE ? GAIN * clamp(score, -FURTHEST_TRAINED, FURTHEST_TRAINED) : 0;
  });
}
