// One expiry's part in the fit of an SVI surface: its squared errors, and the strikes at which its constraints against
// arbitrage are imposed. Strikes are added where a constraint is found to fail, as in a cutting-plane method.

import { dot, zeros } from "../../../core/numerics/linear-algebra.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import type { Inequality } from "../../../core/solvers/banded-penalty.ts";
import type { Linearisation } from "../../../core/solvers/levenberg-marquardt.ts";
import { volAtMoney } from "../../calibration/smiles/linear-fit.ts";
import type { Smiles } from "../../market/surface.ts";
import type { Range, Values } from "../parameters.ts";
import { butterflyMargin, calendarMargin, eachMinimum, Margin, varianceUnit } from "./arbitrage.ts";
import { PLACE, SVI_SIZE, type SviSlice, svi, sviVariance } from "./formula.ts";

export type SviRanges = Values<keyof SviSlice, Range>;

/** The constraints aim this far inside the boundary, so that a penalty's small shortfall still leaves them met. */
const BUTTERFLY_CLEARANCE = 2e-3;
const CALENDAR_CLEARANCE = 5e-4;
/** A constraint that holds by more than this is left out of a step. */
const FAR_FROM_BINDING = 0.15;
/** The strikes at which constraints are imposed from the start, in standard deviations. */
const FIRST_STRIKES = [-1e7, -12, -4, -1.5, 0, 1.2, 3, 10, 1e7];
/**
 * A constraint moves with its margin's minimum, rather than a new one being added, if that has moved by less than this
 * share. The first strikes stay nearly where they are.
 */
const NEARBY = { first: 1e-3, added: 0.02 };
/** As shares of the clearance: a margin below `watched` gets a constraint, and one below `failed` has not met it. */
const MARGIN = { watched: 0.5, failed: 0.05 };
/** The shares of b, of sigma and of the least variance that one step must leave. Near zero, slopes mislead. */
const STEP_KEEPS = { b: 0.1, sigma: 0.2, variance: 0.2 };
/** Below this share of the vol at the money, the vol is continued as a straight line in the variance. */
const LEAST_VOL = 0.1;
const LEAST_VARIANCE = 0.01;
/** The density's formula reads no less than this share of the variance at the money. */
const DENSITY_VARIANCE_FLOOR = 1e-3;
/** For forward differences, as a share of a large change. */
const BUMP = 1e-7;

type Earlier = SviSlice | undefined;

const varianceSlopes = zeros(SVI_SIZE);

/** Returns the total variance, and leaves its derivatives by the parameters in `varianceSlopes`. */
function differentiate({ a, b, rho, m, sigma }: SviSlice, k: number): number {
  const offset = k - m;
  const root = Math.sqrt(offset * offset + sigma * sigma);
  const byB = rho * offset + root;
  varianceSlopes[PLACE.a] = 1;
  varianceSlopes[PLACE.b] = byB;
  varianceSlopes[PLACE.rho] = b * offset;
  varianceSlopes[PLACE.m] = -b * (rho + offset / root);
  varianceSlopes[PLACE.sigma] = (b * sigma) / root;
  return a + b * byB;
}

function leastVariance({ a, b, rho, sigma }: SviSlice): number {
  return a + b * sigma * Math.sqrt(1 - rho * rho);
}

/** Takes a step along a curve on which b·rho, and the variance at the forward, change as the linearisation says. */
export function moved(slice: SviSlice, step: Float64Array, ranges: SviRanges): SviSlice {
  const held = (value: number, { min, max }: Range): number => clamp(value, min, max);
  const variance = differentiate(slice, 0) + dot(varianceSlopes, step);
  const b = held(Math.max(slice.b + step[PLACE.b], STEP_KEEPS.b * slice.b), ranges.b);
  const rho = held(slice.rho + (b > 0 ? (step[PLACE.rho] * slice.b) / b : 0), ranges.rho);
  const m = held(slice.m + step[PLACE.m], ranges.m);
  const sigma = held(Math.max(slice.sigma + step[PLACE.sigma], STEP_KEEPS.sigma * slice.sigma), ranges.sigma);
  const shape = { a: 0, b, rho, m, sigma };
  const lowest = STEP_KEEPS.variance * leastVariance(slice) - leastVariance(shape);
  return { a: held(Math.max(variance - sviVariance(shape, 0), lowest), ranges.a), b, rho, m, sigma };
}

/** A constraint at one strike. Its Lagrange multiplier is held as a rise in the margin that the penalty aims for. */
interface Imposed {
  k: number;
  multiplier: number;
}

export class ExpiryFit {
  smile: Smiles;
  readonly deviation: number;
  private readonly years: number;
  private readonly clearance: number;
  private readonly butterflies: Imposed[];
  private readonly calendars: Imposed[];

  constructor(smile: Smiles, earlierYears: number) {
    this.smile = smile;
    this.years = smile.slices[0].years;
    this.deviation = volAtMoney(smile) * Math.sqrt(this.years);
    // The first slice must stay well above zero; two expiries on one day leave little room between them.
    this.clearance =
      earlierYears === 0
        ? 10 * CALENDAR_CLEARANCE
        : Math.min(CALENDAR_CLEARANCE, 0.1 * (1 - earlierYears / this.years) + 1e-5);
    this.butterflies = FIRST_STRIKES.map((z) => ({ k: z * this.deviation, multiplier: 0 }));
    this.calendars = FIRST_STRIKES.map((z) => ({ k: z * this.deviation, multiplier: 0 }));
  }

  /** The size of a large change in each parameter. */
  scales(slice: SviSlice): number[] {
    const { deviation } = this;
    return [3 * deviation * deviation, 3 * deviation, 2, deviation + slice.sigma, slice.sigma];
  }

  /** The vol, continued as a straight line where the variance is nearly gone, so that a step can climb back. */
  private volOf(variance: number): number {
    const floor = LEAST_VARIANCE * this.deviation * this.deviation;
    return variance >= floor
      ? Math.sqrt(variance / this.years)
      : Math.sqrt(floor / this.years) * (0.5 + (0.5 * variance) / floor);
  }

  squares(slice: SviSlice): number {
    const { logMoneyness, vol, weight } = this.smile;
    let sum = 0;
    for (let i = 0; i < vol.length; i++)
      sum += weight[i] * (this.volOf(sviVariance(slice, logMoneyness[i])) - vol[i]) ** 2;
    return sum;
  }

  /** Only the lower triangle of the matrix is filled. */
  linearise(slice: SviSlice): Linearisation {
    const { logMoneyness, vol, weight } = this.smile;
    const at = { cost: 0, gradient: zeros(SVI_SIZE), normal: zeros(SVI_SIZE * SVI_SIZE) };
    const lowestVol = (LEAST_VOL * this.deviation) / Math.sqrt(this.years);
    for (let i = 0; i < vol.length; i++) {
      const modelVol = this.volOf(differentiate(slice, logMoneyness[i]));
      const perVariance = 0.5 / (Math.max(modelVol, lowestVol) * this.years);
      const error = modelVol - vol[i];
      at.cost += weight[i] * error * error;
      for (let row = 0; row < SVI_SIZE; row++) {
        const slope = weight[i] * perVariance * varianceSlopes[row];
        at.gradient[row] += slope * error;
        for (let column = 0; column <= row; column++)
          at.normal[row * SVI_SIZE + column] += slope * perVariance * varianceSlopes[column];
      }
    }
    return at;
  }

  private butterflySlack(slice: SviSlice, { k, multiplier }: Imposed): number {
    return (
      butterflyMargin(slice, k, DENSITY_VARIANCE_FLOOR * this.deviation * this.deviation) -
      BUTTERFLY_CLEARANCE -
      multiplier
    );
  }

  private calendarSlack(slice: SviSlice, earlier: Earlier, { k, multiplier }: Imposed): number {
    return calendarMargin(slice, earlier, this.deviation, k) - this.clearance - multiplier;
  }

  /** The sum of squared shortfalls at the imposed strikes. */
  shortfall(slice: SviSlice, earlier: Earlier): number {
    let sum = 0;
    for (const imposed of this.butterflies) sum += Math.min(this.butterflySlack(slice, imposed), 0) ** 2;
    for (const imposed of this.calendars) sum += Math.min(this.calendarSlack(slice, earlier, imposed), 0) ** 2;
    return sum;
  }

  /** The method of multipliers' update, for a penalty that then grows by `growth`. */
  updateMultipliers(slice: SviSlice, earlier: Earlier, growth: number): void {
    for (const imposed of this.butterflies)
      imposed.multiplier = Math.max(-this.butterflySlack(slice, imposed), 0) / growth;
    for (const imposed of this.calendars)
      imposed.multiplier = Math.max(-this.calendarSlack(slice, earlier, imposed), 0) / growth;
  }

  /** The constraints that a step could meet, linearised and multiplied by `weight`. The slice's variables start at `first`. */
  inequalities(slice: SviSlice, earlier: Earlier, first: number, weight: number): Inequality[] {
    const found: Inequality[] = [];
    const scales = this.scales(slice);
    const vector = svi.vectorOf(slice);
    for (const imposed of this.butterflies) {
      const slack = this.butterflySlack(slice, imposed);
      if (slack > FAR_FROM_BINDING) continue;
      const slopes = zeros(SVI_SIZE);
      for (let i = 0; i < SVI_SIZE; i++) {
        const value = vector[i];
        vector[i] += BUMP * scales[i];
        const bumped = svi.sliceOf(vector);
        vector[i] = value;
        slopes[i] = (weight * (this.butterflySlack(bumped, imposed) - slack)) / (BUMP * scales[i]);
      }
      found.push({ first, slopes, value: weight * slack });
    }
    for (const imposed of this.calendars) {
      const slack = this.calendarSlack(slice, earlier, imposed);
      if (slack > FAR_FROM_BINDING) continue;
      const factor = weight / varianceUnit(this.deviation, imposed.k);
      const slopes = zeros(earlier ? 2 * SVI_SIZE : SVI_SIZE);
      if (earlier) {
        differentiate(earlier, imposed.k);
        for (let i = 0; i < SVI_SIZE; i++) slopes[i] = -factor * varianceSlopes[i];
      }
      differentiate(slice, imposed.k);
      for (let i = 0; i < SVI_SIZE; i++) slopes[slopes.length - SVI_SIZE + i] = factor * varianceSlopes[i];
      found.push({ first: first + SVI_SIZE - slopes.length, slopes, value: weight * slack });
    }
    return found;
  }

  /** For each kind of arbitrage, the quoted log-strike at which its constraint holds the fit back most, if it does. */
  binding(): { kind: string; k: number }[] {
    const { logMoneyness } = this.smile;
    return Object.entries({ butterfly: this.butterflies, calendar: this.calendars }).flatMap(([kind, list]) => {
      const quoted = list.filter(
        ({ k, multiplier }) => multiplier > 0 && k >= logMoneyness[0] && k <= logMoneyness[logMoneyness.length - 1],
      );
      return quoted.length > 0 ? [{ kind, k: quoted.reduce((a, b) => (b.multiplier > a.multiplier ? b : a)).k }] : [];
    });
  }

  /** Searches every strike, imposes the constraints wherever they nearly fail, and says whether they all hold. */
  inspect(slice: SviSlice, earlier: Earlier): boolean {
    let holds = true;
    const watch = (list: Imposed[], margin: Margin, around: SviSlice, clearance: number): void =>
      eachMinimum(margin, around, MARGIN.watched * clearance, (k, depth) => {
        if (depth < MARGIN.failed * clearance) holds = false;
        const strike = clamp(k, FIRST_STRIKES[0] * this.deviation, -FIRST_STRIKES[0] * this.deviation);
        const twin = list.find(
          (other, i) =>
            Math.abs(other.k - strike) <
            (i < FIRST_STRIKES.length ? NEARBY.first : NEARBY.added) * (this.deviation + Math.abs(strike)),
        );
        if (twin) twin.k = strike;
        else list.push({ k: strike, multiplier: 0 });
      });
    watch(this.butterflies, new Margin("butterfly", slice), slice, BUTTERFLY_CLEARANCE);
    const gap = new Margin("calendar", slice, earlier, this.deviation);
    watch(this.calendars, gap, earlier && earlier.sigma < slice.sigma ? earlier : slice, this.clearance);
    if (holds && earlier) watch(this.calendars, gap, earlier.sigma < slice.sigma ? slice : earlier, this.clearance);
    return holds;
  }
}
