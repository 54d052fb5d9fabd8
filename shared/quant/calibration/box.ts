import { clamp } from "../../core/numerics/statistics.ts";
import { InputError } from "../../errors.ts";
import { fromCoordinate, type Parameter, type Range, toCoordinate, type Values } from "../models/parameters.ts";
import type { FitSettings } from "./calibrator.ts";

export type Constraints = Pick<FitSettings, "fixed" | "bounds">;

function requireKnown(field: string, given: object | undefined, table: Values<string, Parameter>): void {
  for (const name in given) {
    if (Object.hasOwn(table, name)) continue;
    const message = `${field} names "${name}", which this model lacks. It has ${Object.keys(table).join(", ")}`;
    throw new InputError("invalid-request", message, [field]);
  }
}

function rangeOf(name: string, { bounds, domain }: Parameter, settings: Constraints): Range {
  const fixed = settings.fixed?.[name];
  const custom = settings.bounds?.[name];
  if (fixed === undefined && custom === undefined) return bounds;
  const input = fixed === undefined ? "bounds" : "fixed";
  const refuse = (message: string): InputError => new InputError("invalid-request", message, [input, name]);

  const min = fixed ?? custom?.min ?? bounds.min;
  const max = fixed ?? custom?.max ?? bounds.max;
  if (min > max) throw refuse(`The lower bound of ${name}, ${min}, is above its upper bound, ${max}: give min ≤ max`);
  if (min < domain.min || max > domain.max) {
    throw refuse(`${name} is defined only from ${domain.min} to ${domain.max}. Vols are decimals, not percent`);
  }
  if (min < (custom?.min ?? min) || max > (custom?.max ?? max)) {
    throw refuse(`${name} is fixed at ${fixed}, outside the bounds given for it: remove one of the two`);
  }
  return { min, max };
}

/** Where a fit may search: the default bounds, changed by the caller's, in solver coordinates. */
export class Box {
  readonly names: string[];
  readonly parameters: Parameter[];
  readonly ranges: Range[];
  readonly lower: number[];
  readonly upper: number[];
  readonly freeCount: number;
  readonly isDefault: boolean;

  constructor(table: Values<string, Parameter>, settings: Constraints = {}) {
    requireKnown("fixed", settings.fixed, table);
    requireKnown("bounds", settings.bounds, table);
    this.names = Object.keys(table);
    this.parameters = Object.values(table);
    this.ranges = this.names.map((name) => rangeOf(name, table[name], settings));
    this.lower = this.ranges.map(({ min }, i) => toCoordinate(this.parameters[i], min));
    this.upper = this.ranges.map(({ max }, i) => toCoordinate(this.parameters[i], max));
    this.freeCount = this.ranges.filter(({ min, max }) => min < max).length;
    this.isDefault = this.ranges.every((range, i) => range === this.parameters[i].bounds);
  }

  /** The parameters at a point, each exactly on its bound where the point is on or past it. */
  vectorAt(point: readonly number[]): number[] {
    return point.map((coordinate, i) => {
      const { min, max } = this.ranges[i];
      if (coordinate <= this.lower[i]) return min;
      return coordinate >= this.upper[i] ? max : clamp(fromCoordinate(this.parameters[i], coordinate), min, max);
    });
  }

  named(vector: readonly number[]): Values {
    const values: Record<string, number> = {};
    for (let i = 0; i < vector.length; i++) values[this.names[i]] = vector[i];
    return values;
  }

  clamped(point: readonly number[]): number[] {
    return point.map((coordinate, i) => clamp(coordinate, this.lower[i], this.upper[i]));
  }

  /** The nearest point in the box. Like `vectorAt`, it also takes just the first parameters. */
  pointAt(vector: readonly number[]): number[] {
    return this.clamped(vector.map((value, i) => toCoordinate(this.parameters[i], value)));
  }

  pointOf(values: Values): number[] {
    return this.pointAt(this.names.map((name) => values[name]));
  }

  requireQuotes(count: number): void {
    if (count >= this.freeCount) return;
    const message = `${count} usable quotes cannot fix ${this.freeCount} parameters: send more quotes, or fix some parameters`;
    throw new InputError("too-few-quotes", message, ["market", "quotes"]);
  }
}
