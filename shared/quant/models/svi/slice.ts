// One expiry's part in the fit of an SVI surface: its squared errors, and the strikes at which its constraints against
// arbitrage are imposed. Strikes are added where a constraint is found to fail, as in a cutting-plane method.

import { dot, zeros } from "../../../core/numerics/linear-algebra.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import type { Row } from "../../../core/solvers/banded-penalty.ts";
import type { Linearisation } from "../../../core/solvers/levenberg-marquardt.ts";
import { volAtMoney } from "../../calibration/smiles/linear-fit.ts";
import type { Smiles } from "../../market/surface.ts";
import type { Range } from "../parameters.ts";
import { butterflyMargin, calendarMargin, eachDip, Margin, varianceUnit } from "./arbitrage.ts";
import { sviVariance } from "./formula.ts";

export const SVI_SIZE = 5;

/** The constraints aim this far inside the boundary, so that a penalty's small shortfall still leaves them met. */
const BUTTERFLY_CLEARANCE = 2e-3;
const CALENDAR_CLEARANCE = 5e-4;
/** A constraint that holds by more than this is left out of a step. */
const FAR_FROM_BINDING = 0.15;
/** The strikes at which constraints are imposed from the start, in standard deviations. */
const FIRST_STRIKES = [-1e7, -12, -4, -1.5, 0, 1.2, 3, 10, 1e7];
/** A constraint follows its dip, rather than a new one being added, if the dip has moved by less than this share. */
const NEARBY = 0.02;

type Earlier = readonly number[] | undefined;

const varianceSlopes = zeros(SVI_SIZE);

/** Returns the total variance, and leaves its derivatives by the parameters in `varianceSlopes`. */
function differentiate(slice: readonly number[], k: number): number {
  const offset = k - slice[3];
  const root = Math.sqrt(offset * offset + slice[4] * slice[4]);
  varianceSlopes[0] = 1;
  varianceSlopes[1] = slice[2] * offset + root;
  varianceSlopes[2] = slice[1] * offset;
  varianceSlopes[3] = -slice[1] * (slice[2] + offset / root);
  varianceSlopes[4] = (slice[1] * slice[4]) / root;
  return slice[0] + slice[1] * varianceSlopes[1];
}

function leastVariance([a, b, rho, , sigma]: readonly number[]): number {
  return a + b * sigma * Math.sqrt(1 - rho * rho);
}

/** Takes a step along a curve on which b·rho, and the variance at the forward, change as the linearisation says. */
export function moved(slice: readonly number[], step: Float64Array, ranges: readonly Range[]): number[] {
  const held = (value: number, i: number): number => clamp(value, ranges[i].min, ranges[i].max);
  const variance = differentiate(slice, 0) + dot(varianceSlopes, step);
  const b = held(Math.max(slice[1] + step[1], 0.1 * slice[1]), 1);
  const rho = held(slice[2] + (b > 0 ? (step[2] * slice[1]) / b : 0), 2);
  const next = [0, b, rho, held(slice[3] + step[3], 3), held(Math.max(slice[4] + step[4], 0.2 * slice[4]), 4)];
  // The least variance may fall only so far in one step: near zero, the density's formula has no useful slope.
  next[0] = held(Math.max(variance - sviVariance(next, 0), 0.2 * leastVariance(slice) - leastVariance(next)), 0);
  return next;
}

/** A constraint at one strike. Its lift is its Lagrange multiplier, as a rise in the margin that the penalty aims for. */
interface Imposed {
  k: number;
  lift: number;
}

export class SviSlice {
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
    this.butterflies = FIRST_STRIKES.map((z) => ({ k: z * this.deviation, lift: 0 }));
    this.calendars = FIRST_STRIKES.map((z) => ({ k: z * this.deviation, lift: 0 }));
  }

  /** The size of a large change in each parameter. */
  scales(slice: readonly number[]): number[] {
    const { deviation } = this;
    return [3 * deviation * deviation, 3 * deviation, 2, deviation + slice[4], slice[4]];
  }

  /** The vol, continued as a straight line where the variance is nearly gone, so that a step can climb back. */
  private volOf(variance: number): number {
    const floor = 0.01 * this.deviation * this.deviation;
    return variance >= floor
      ? Math.sqrt(variance / this.years)
      : Math.sqrt(floor / this.years) * (0.5 + (0.5 * variance) / floor);
  }

  squares(slice: readonly number[]): number {
    const { logMoneyness, vol, weight } = this.smile;
    let sum = 0;
    for (let i = 0; i < vol.length; i++)
      sum += weight[i] * (this.volOf(sviVariance(slice, logMoneyness[i])) - vol[i]) ** 2;
    return sum;
  }

  /** Only the lower triangle of the matrix is filled. */
  linearise(slice: readonly number[]): Linearisation {
    const { logMoneyness, vol, weight } = this.smile;
    const at = { cost: 0, gradient: zeros(SVI_SIZE), normal: zeros(SVI_SIZE * SVI_SIZE) };
    const lowestVol = (0.1 * this.deviation) / Math.sqrt(this.years);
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

  private butterflySlack(slice: readonly number[], { k, lift }: Imposed): number {
    return butterflyMargin(slice, k, 1e-3 * this.deviation * this.deviation) - BUTTERFLY_CLEARANCE - lift;
  }

  private calendarSlack(slice: readonly number[], earlier: Earlier, { k, lift }: Imposed): number {
    return calendarMargin(slice, earlier, this.deviation, k) - this.clearance - lift;
  }

  /** The sum of squared shortfalls at the imposed strikes. */
  shortfall(slice: readonly number[], earlier: Earlier): number {
    let sum = 0;
    for (const imposed of this.butterflies) sum += Math.min(this.butterflySlack(slice, imposed), 0) ** 2;
    for (const imposed of this.calendars) sum += Math.min(this.calendarSlack(slice, earlier, imposed), 0) ** 2;
    return sum;
  }

  /** The method of multipliers' update, for a penalty that then grows by `growth`. */
  updateLifts(slice: readonly number[], earlier: Earlier, growth: number): void {
    for (const imposed of this.butterflies) imposed.lift = Math.max(-this.butterflySlack(slice, imposed), 0) / growth;
    for (const imposed of this.calendars)
      imposed.lift = Math.max(-this.calendarSlack(slice, earlier, imposed), 0) / growth;
  }

  /** The constraints that a step could meet, linearised and multiplied by `weight`. The slice's variables start at `first`. */
  constraintRows(slice: readonly number[], earlier: Earlier, first: number, weight: number): Row[] {
    const rows: Row[] = [];
    const scales = this.scales(slice);
    const bumped = [...slice];
    for (const imposed of this.butterflies) {
      const slack = this.butterflySlack(slice, imposed);
      if (slack > FAR_FROM_BINDING) continue;
      const slopes = zeros(SVI_SIZE);
      for (let i = 0; i < SVI_SIZE; i++) {
        bumped[i] += 1e-7 * scales[i];
        slopes[i] = (weight * (this.butterflySlack(bumped, imposed) - slack)) / (1e-7 * scales[i]);
        bumped[i] = slice[i];
      }
      rows.push({ first, slopes, value: weight * slack });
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
      rows.push({ first: first + SVI_SIZE - slopes.length, slopes, value: weight * slack });
    }
    return rows;
  }

  /** For each kind of arbitrage, the quoted log-strike at which its constraint holds the fit back most, if it does. */
  binding(): { kind: string; k: number }[] {
    const { logMoneyness } = this.smile;
    return Object.entries({ butterfly: this.butterflies, calendar: this.calendars }).flatMap(([kind, list]) => {
      const quoted = list.filter(
        ({ k, lift }) => lift > 0 && k >= logMoneyness[0] && k <= logMoneyness[logMoneyness.length - 1],
      );
      return quoted.length > 0 ? [{ kind, k: quoted.reduce((a, b) => (b.lift > a.lift ? b : a)).k }] : [];
    });
  }

  /** Looks at every strike, imposes the constraints wherever they nearly fail, and says whether they all hold. */
  inspect(slice: readonly number[], earlier: Earlier): boolean {
    let holds = true;
    const watch = (list: Imposed[], margin: Margin, around: readonly number[], clearance: number): void =>
      eachDip(margin, around, 0.5 * clearance, (k, depth) => {
        if (depth < 0.05 * clearance) holds = false;
        const strike = clamp(k, FIRST_STRIKES[0] * this.deviation, -FIRST_STRIKES[0] * this.deviation);
        const twin = list.find(
          (other, i) =>
            Math.abs(other.k - strike) <
            (i < FIRST_STRIKES.length ? 1e-3 : NEARBY) * (this.deviation + Math.abs(strike)),
        );
        if (twin) twin.k = strike;
        else list.push({ k: strike, lift: 0 });
      });
    watch(this.butterflies, new Margin("butterfly", slice), slice, BUTTERFLY_CLEARANCE);
    const gap = new Margin("calendar", slice, earlier, this.deviation);
    watch(this.calendars, gap, earlier && earlier[4] < slice[4] ? earlier : slice, this.clearance);
    if (holds && earlier) watch(this.calendars, gap, earlier[4] < slice[4] ? slice : earlier, this.clearance);
    return holds;
  }
}
