// Barrier options and touches. The nodes stand still in spot, so that each barrier stays on one. As in simulation, spot
// moves in proportion to its forward, and so a trade has one price by both methods.
import { indices } from "../../../core/numerics/lists.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import type { BarrierClaim, Settlement } from "../../products/payoff.ts";
import { BarrierMesh } from "./barrier-mesh.ts";
import { aging, slopeOf } from "./carry-slope.ts";
import type { Diffusion } from "./diffusion.ts";
import { Grid, type Reading } from "./grid.ts";
import { buffers } from "./kernel.ts";
import { type Extent, extentOf } from "./mesh.ts";
import { setPayoff } from "./schedule.ts";
import { AGE, resolutionOf, type Solution, solveClaim } from "./solve.ts";
import { cubicAt } from "./stencils.ts";
import { TimeSteps } from "./time-steps.ts";

/** The underlying, with any shift added. */
export interface SpotCarry {
  spot: number;
  forward(years: number): number;
  discount(years: number): number;
  /** The change in a forward for each unit of today's spot. */
  forwardPerSpot(years: number): number;
  /** When cash dividends go ex. */
  exTimes: readonly number[];
  /** When the forward curve bends. A step across a bend has the wrong drift. */
  bends: readonly number[];
}

/** A barrier further than this many times the extent is not reached. */
const OUT_OF_REACH = 1.25;
/** The widths of the mesh's clusters, in deviations: at spot, and the most and least at a barrier. */
const WIDTH = { spot: 0.7, barrier: 0.3, least: 0.02 };
/** A payoff's jump at a barrier takes this many times the time steps of a kink. */
const MORE_STEPS = 1.5;
/** Times closer than this share of themselves are one. */
const INSTANT = 1e-12;

const isCash = (settlement: Settlement): settlement is number => typeof settlement === "number";

/** A claim that pays a mix of one vanilla and cash at expiry, or `atHit` once spot leaves the corridor. */
interface KnockOut extends Omit<BarrierClaim, "ifClear" | "ifHit"> {
  vanilla?: Exclude<Settlement, number>;
  vanillas: number;
  cash: number;
}

/** Values are undiscounted, in units of today's spot. */
class Rollback {
  readonly mesh: BarrierMesh;
  readonly slopes: Record<"growth" | "rate", ReturnType<typeof slopeOf>>;
  private readonly claim: KnockOut;
  private readonly carry: SpotCarry;
  private readonly timeSteps: TimeSteps;
  /** The barriers that are within reach, as logs of their level over spot. */
  private readonly lower?: number;
  private readonly upper?: number;
  private readonly exTimes: Set<number>;
  private readonly monitoring: Set<number>;
  private readonly dates: number[];
  private readonly nodesByLevel: number[][] = [];

  constructor(claim: KnockOut, carry: SpotCarry, diffusion: Diffusion, { deviation, down, up }: Extent) {
    const { start, expiry, monitoring } = claim;
    const { cells, steps } = resolutionOf(diffusion);
    this.claim = claim;
    this.carry = carry;
    this.slopes = { growth: slopeOf(carry.forwardPerSpot, expiry), rate: slopeOf(carry.discount, expiry) };
    this.timeSteps = new TimeSteps(expiry, MORE_STEPS * steps, diffusion.local);
    this.exTimes = new Set(carry.exTimes.filter((time) => time <= expiry));
    this.monitoring = new Set(monitoring?.filter((time) => time > 0));
    const bends = carry.bends.filter((time) => time < expiry);
    this.dates = [...new Set([0, start, ...bends, ...this.exTimes, ...this.monitoring, expiry])].sort((a, b) => a - b);

    const drifts = this.dates.map((time) => (time > 0 ? Math.log(carry.forward(time) / carry.spot) : 0));
    const [bottom, top] = [Math.min(...drifts) - OUT_OF_REACH * down, Math.max(...drifts) + OUT_OF_REACH * up];
    // A barrier that spot is beyond, before the watch begins, may be out of reach on its far side.
    const margin = deviation * WIDTH.barrier;
    const [lower, upper] = [claim.lower, claim.upper].map((level) => level && Math.log(level / carry.spot));
    this.lower = lower !== undefined && lower > bottom ? lower : undefined;
    this.upper = upper !== undefined && upper < top ? upper : undefined;
    const barriers = [this.lower, this.upper].filter((barrier) => barrier !== undefined);
    const isAlwaysWatched = !monitoring && start === 0;
    const below = isAlwaysWatched && this.lower !== undefined ? [] : [Math.min(bottom, (barriers[0] ?? 0) - margin)];
    const above = isAlwaysWatched && this.upper !== undefined ? [] : [Math.max(top, (barriers.at(-1) ?? 0) + margin)];

    // Between two dates a jump at the barrier spreads only so far.
    const width = Math.max(Math.min(1 / Math.sqrt(this.monitoring.size), WIDTH.barrier), WIDTH.least) * deviation;
    const clusters = [{ centre: 0, width: WIDTH.spot * deviation }, ...barriers.map((centre) => ({ centre, width }))];
    this.mesh = new BarrierMesh([...below, ...barriers, ...above], clusters, (1 + barriers.length / 2) * cells);
  }

  stepCount(level: number): number {
    return this.dates
      .slice(1)
      .reduce((sum, end, i) => sum + this.timeSteps.back(this.dates[i], end, level).length - 1, 0);
  }

  /**
   * `move` is a relative change in today's spot. It moves the forwards, but not the point that is read. `age` is how
   * long the slope of the curves has acted.
   */
  solve(diffusion: Diffusion, level: number, move: number, age = 0): Reading {
    const { claim, carry, mesh, dates, slopes } = this;
    const { spot } = carry;
    const forward = (time: number): number =>
      aging(slopes.growth, age, time) *
      (time > 0 ? carry.forward(time) / spot + (move && move * carry.forwardPerSpot(time)) : 1 + move);
    const forwardBefore = (time: number): number => forward(this.exTimes.has(time) ? time * (1 - INSTANT) : time);
    const discount = (time: number): number => aging(slopes.rate, age, time) * (time > 0 ? carry.discount(time) : 1);
    const hitValue = (time: number): number => (claim.atHit * discount(time)) / (spot * discount(claim.expiry));

    this.nodesByLevel[level] ??= mesh.nodes(level).map(Math.exp);
    const levels = this.nodesByLevel[level];
    for (const [node, y] of levels.entries()) buffers.levels[2 * node] = buffers.levels[2 * node + 1] = y;
    const grid = new Grid(diffusion, claim.expiry, levels.length, level * resolutionOf(diffusion).lines);
    const lowest = this.lower === undefined ? -1 : mesh.nodeOf(this.lower, level);
    const highest = this.upper === undefined ? levels.length : mesh.nodeOf(this.upper, level);

    setPayoff(grid, { sign: claim.vanilla?.sign ?? 1, strike: (claim.vanilla?.strike ?? 0) / spot });
    grid.update((line) => line.map((value) => claim.vanillas * value + claim.cash / spot));
    for (let date = dates.length - 1; date > 0; date--) {
      const [first, last] = [dates[date - 1], dates[date]];
      const isWatched = !claim.monitoring && first >= claim.start;
      const rebate = hitValue(last);
      if (this.monitoring.has(last)) grid.update((line) => knocked(line, levels, lowest, highest, rebate, true));
      if (isWatched) grid.update((line) => knocked(line, levels, lowest, highest, rebate, false));
      if (this.exTimes.has(last)) {
        const [from, to] = isWatched ? [Math.max(lowest, 0), Math.min(highest + 1, levels.length)] : [0, levels.length];
        grid.update(beforeDividend(levels, forward(last) / forwardBefore(last), from, to, isWatched && lowest >= 0));
        if (isWatched) grid.update((line) => knocked(line, levels, lowest, highest, rebate, false));
      }
      const times = this.timeSteps.back(first, last, level);
      for (let i = 1; i < times.length; i++) {
        const [start, end] = [times[i], times[i - 1]];
        const [early, late] = [forward(start), forwardBefore(end)];
        grid.stepInSpot(start, end, {
          forward: Math.sqrt(early * late),
          growth: Math.log(late / early) / (end - start),
          rate: claim.atHit && Math.log(discount(start) / discount(end)) / (end - start),
          lowest: isWatched ? lowest : -1,
          highest: isWatched ? highest : levels.length,
        });
      }
    }
    const reading = grid.read(false);
    return { ...reading, price: reading.price + reading.delta * (aging(slopes.growth, age, 0) - 1) };
  }
}

/** On a date, a barrier's node is clear for the part of its cell that lies inside the corridor. */
function knocked(
  line: Float64Array,
  levels: readonly number[],
  lowest: number,
  highest: number,
  rebate: number,
  isDate: boolean,
): Float64Array {
  return line.map((value, node) => {
    if (node > lowest && node < highest) return value;
    if (!isDate || (node !== lowest && node !== highest)) return rebate;
    const inside = levels[node === lowest ? node + 1 : node - 1] - levels[node];
    return rebate + ((value - rebate) * Math.abs(inside)) / (levels[node + 1] - levels[node - 1]);
  });
}

/** The value just before spot is multiplied by `ratio`, from the nodes `from` up to `to`. */
function beforeDividend(levels: readonly number[], ratio: number, from: number, to: number, isFloored: boolean) {
  const known = levels.slice(from, to);
  const stencils = indices(levels.length).map((node) => {
    const after = ratio * levels[node];
    const nearest = clamp(after, known[0], known[known.length - 1]);
    const { first, value, slope } = cubicAt(known, nearest);
    // Below a barrier the value is the barrier's own, and past any other end it goes on in a straight line.
    const beyond = isFloored && after < nearest ? 0 : after - nearest;
    return { first: from + first, weights: value.map((weight, i) => weight + beyond * slope[i]) };
  });
  return (line: Float64Array): Float64Array =>
    Float64Array.from(stencils, ({ first, weights }) =>
      weights.reduce((sum, weight, i) => sum + weight * line[first + i], 0),
    );
}

/** The value of a claim, undiscounted and in units of today's spot, with its derivatives in those units. */
export function valueBarrier(
  diffusion: Diffusion,
  claim: BarrierClaim,
  carry: SpotCarry,
  tolerance?: number,
): Solution {
  const { ifClear, ifHit, atHit, expiry } = claim;
  const vanilla = [ifClear, ifHit].find((settlement) => typeof settlement !== "number");
  const [clearCash, hitCash] = [ifClear, ifHit].map((settlement) => (isCash(settlement) ? settlement : 0));
  const vanillas = Number(!isCash(ifClear)) - Number(!isCash(ifHit));
  const extent = extentOf(diffusion, expiry);
  // It is worth what a hit would leave, and a knock-out of the difference.
  const knockOut = new Rollback({ ...claim, vanilla, vanillas, cash: clearCash - hitCash }, carry, diffusion, extent);
  const unwatched = { start: 0, expiry, vanilla, vanillas: 1, cash: 0, atHit: 0 };
  const afterHit = isCash(ifHit) ? undefined : new Rollback(unwatched, carry, diffusion, extent);
  const size = Math.max(vanilla?.strike ?? 0, clearCash, hitCash, atHit);

  const solve = (model: Diffusion, level: number, move: number, age = 0): Reading => {
    const own = knockOut.solve(model, level, move, age);
    const rest = afterHit?.solve(model, level, move, age);
    if (!rest) return { ...own, price: own.price + hitCash / carry.spot };
    return {
      price: own.price + rest.price,
      delta: own.delta + rest.delta,
      gamma: own.gamma + rest.gamma,
      vega: own.vega + rest.vega,
      timeSlope: own.timeSlope + rest.timeSlope,
    };
  };
  const age = AGE * expiry;
  const slope = knockOut.slopes.growth ?? knockOut.slopes.rate;

  return solveClaim(diffusion, {
    years: expiry,
    deviation: extent.deviation,
    cells: knockOut.mesh.cells,
    stepsOn: (level) => knockOut.stepCount(level),
    tolerance: ((tolerance ?? resolutionOf(diffusion).tolerance) * size) / (carry.spot * carry.discount(expiry)),
    isSmooth: true,
    hasCashDividends: carry.exTimes.some((time) => time <= expiry),
    solve,
    carried: slope && { age, price: (level) => solve(diffusion, level, 0, age).price },
  });
}
