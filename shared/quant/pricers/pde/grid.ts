import { checkBudget } from "../../../core/numerics/budget.ts";
import type { LocalVolatility } from "../local-volatility.ts";
import { type Diffusion, LocalVariances, type SquareRootVariance } from "./diffusion.ts";
import { buffers, kernel } from "./kernel.ts";
import { varianceNodes } from "./mesh.ts";
import { cubicAt, differences } from "./stencils.ts";

/** A value today, undiscounted and on a forward of 1, with the derivatives that a Valuation has. */
export interface Reading {
  price: number;
  delta: number;
  gamma: number;
  vega: number;
  timeSlope: number;
}

/** What a rollback needs of the kernel's grid. */
export interface Stepper {
  nodes: number;
  lines: number;
  /** Takes the values back from the later time to the earlier. */
  step(start: number, end: number): void;
}

/** A step on nodes that stand still in spot, with the forward over today's spot in the middle of it. */
export interface SpotStep {
  forward: number;
  growth: number;
  /** The nodes up to `lowest` and from `highest` hold cash, which gains this rate as time goes back. */
  rate: number;
  lowest: number;
  highest: number;
}

/** Vega under one factor is a difference over this much vol. */
const VOL_BUMP = 1e-5;

const { levels, variances, drift, values, floors } = buffers;

/** Lets no value be exercised in the coming steps. */
export function dropFloors(): void {
  for (let at = 0; at < floors.length; at += 4) {
    floors[at] = floors[at + 1] = 0;
    floors[at + 2] = floors[at + 3] = -Infinity;
  }
}

/**
 * The kernel's grid under a model, on the nodes that are in the kernel when it is made. Under one factor it has two
 * lines, and the second has a higher vol. Under two it has a line for each variance.
 */
export class Grid implements Stepper {
  readonly nodes: number;
  readonly lines: number;
  /** Spot over today's at each node, or spot over forward if the nodes move with the forward. */
  readonly levels: Float64Array;
  private readonly random?: SquareRootVariance;
  private readonly randomNodes?: Float64Array;
  private readonly local: LocalVolatility;
  private readonly logMoneyness: Float64Array;
  private readonly localVariances: LocalVariances;
  /** The weights of y·∂/∂y. */
  private readonly slopes: Float64Array;
  /** The log of the forward, in the unit of `levels`. */
  private logForward: number;

  constructor({ local, random }: Diffusion, years: number, nodes: number, varianceCount: number, logForward = 0) {
    this.nodes = nodes;
    this.lines = random ? varianceCount : 2;
    this.levels = new Float64Array(nodes).map((_, node) => levels[2 * node]);
    this.logMoneyness = this.levels.map((level) => Math.log(level) - logForward);
    this.logForward = logForward;
    this.local = local;
    this.localVariances = new LocalVariances(local, this.logMoneyness);
    this.slopes = differences(this.levels, (level) => level);
    drift.fill(0, 0, 6 * nodes);
    values.fill(0, 0, 2 * (nodes + 1) * this.lines);
    if (!random) return;

    const { kappa, theta, sigma, rho } = random;
    this.random = random;
    this.randomNodes = varianceNodes(random, years, this.lines);
    buffers.scales.set(this.randomNodes);
    buffers.across.set(
      differences(
        this.randomNodes,
        (v) => kappa * (theta - v),
        (v) => (sigma * sigma * v) / 2,
      ),
    );
    // The top line takes no mixed term, as it would have no diffusion across the lines to hold it.
    buffers.mixedAcross.set(differences(this.randomNodes, (v) => rho * sigma * v).fill(0, -3));
  }

  step(start: number, end: number): void {
    if (this.localVariances.average(start, end)) this.setVariances(this.localVariances.means);
    this.advance(end - start);
  }

  stepInSpot(start: number, end: number, { forward, growth, rate, lowest, highest }: SpotStep): void {
    const { nodes, slopes, localVariances } = this;
    const shift = this.logForward - Math.log(forward);
    this.logForward -= shift;
    for (let node = 0; node < nodes; node++) this.logMoneyness[node] += shift;
    localVariances.forget();
    localVariances.average(start, end);
    for (let node = 0; node < nodes; node++) {
      const isClear = node > lowest && node < highest;
      if (!isClear) localVariances.means[node] = 0;
      for (let side = 0, at = 3 * node; side < 3; side++, at++)
        drift[2 * at] = drift[2 * at + 1] = isClear ? growth * slopes[at] : side === 1 ? rate : 0;
    }
    this.setVariances(localVariances.means);
    this.advance(end - start);
  }

  /** Replaces the values of each line, in both lanes, by a function of those in lane 0. */
  update(change: (line: Float64Array) => Float64Array): void {
    const { nodes } = this;
    const own = new Float64Array(nodes);
    for (let line = 0, start = 0; line < this.lines; line++, start += 2 * (nodes + 1)) {
      for (let node = 0; node < nodes; node++) own[node] = values[start + 2 * node];
      const changed = change(own);
      for (let node = 0; node < nodes; node++) values[start + 2 * node] = values[start + 2 * node + 1] = changed[node];
    }
  }

  private advance(years: number): void {
    checkBudget();
    if (this.random) kernel.stepPlane(this.nodes, this.lines, years);
    else kernel.stepLines(this.nodes, years);
  }

  /** Today's value of lane 0, less that of lane 1 if `isGap`. */
  read(isGap: boolean): Reading {
    const { random, randomNodes, nodes } = this;
    const along = cubicAt(this.levels, 1);
    const onLine = (line: number, weights: number[]): number =>
      weights.reduce((sum, weight, i) => {
        const at = 2 * (line * (nodes + 1) + along.first + i);
        return sum + weight * (isGap ? values[at] - values[at + 1] : values[at]);
      }, 0);
    const atMoney = new Float64Array(1);
    this.local.variances(Number.MIN_VALUE, new Float64Array(1), atMoney);
    const [localVariance] = atMoney;

    if (!random || !randomNodes) {
      const [price, delta, gamma] = [along.value, along.slope, along.curvature].map((weights) => onLine(0, weights));
      const vega = (onLine(1, along.value) - price) / VOL_BUMP;
      return { price, delta, gamma, vega, timeSlope: (localVariance * gamma) / 2 };
    }
    const { v0, kappa, theta, sigma, rho } = random;
    const across = cubicAt(randomNodes, v0);
    const at = (inSpot: number[], inVariance: number[]): number =>
      inVariance.reduce((sum, weight, i) => sum + weight * onLine(across.first + i, inSpot), 0);
    const gamma = at(along.curvature, across.value);
    const perVariance = at(along.value, across.slope);
    const diffusion =
      (localVariance * gamma) / 2 +
      rho * sigma * Math.sqrt(localVariance) * at(along.slope, across.slope) +
      (sigma * sigma * at(along.value, across.curvature)) / 2;
    return {
      price: at(along.value, across.value),
      delta: at(along.slope, across.value),
      gamma,
      vega: 2 * Math.sqrt(v0) * perVariance,
      timeSlope: v0 * diffusion + kappa * (theta - v0) * perVariance,
    };
  }

  setVariances(means: Float64Array): void {
    const { nodes, slopes } = this;
    const bump = this.random ? 0 : VOL_BUMP;
    for (let node = 0; node < nodes; node++) {
      const vol = Math.sqrt(means[node]);
      variances[2 * node] = means[node];
      variances[2 * node + 1] = vol > 0 ? (vol + bump) ** 2 : 0;
      if (!this.random) continue;
      const factor = node === 0 || node === nodes - 1 ? 0 : vol;
      for (let at = 3 * node; at < 3 * node + 3; at++) buffers.mixedAlong[at] = factor * slopes[at];
    }
    kernel.diffuse(nodes);
  }
}
