// Fits all the slices of an SVI surface at once: Gauss-Newton steps on an augmented Lagrangian (Nocedal and Wright,
// "Numerical optimization", 2006, chapter 17). Each slice meets only its neighbours, so a step costs time in
// proportion to the number of expiries.

import { clamp } from "../../../core/numerics/statistics.ts";
import { BandedPenalty, type Row, rowValue } from "../../../core/solvers/banded-penalty.ts";
import type { Linearisation, Stop } from "../../../core/solvers/levenberg-marquardt.ts";
import type { Range } from "../parameters.ts";
import { moved, SVI_SIZE, type SviSlice } from "./slice.ts";

/** The weight of a squared shortfall, relative to that of a squared relative vol error on all of one slice's quotes. */
const PENALTY = { first: 0.1, growth: 3, enough: 2, most: 1e5 };
const MAX_ITERATIONS = 80;
/** After this many steps, the first surface that is free of arbitrage ends the fit. */
const PATIENCE = 25;
/** A step that is predicted to gain less than this share of the cost is the last. */
const TOLERANCE = 0.01;
/** With the vertex (m and sigma) held, the variance is linear in a, b and b·rho. */
const FIRST_OF_VERTEX = 3;
const PINNED = 1e20;
/** The price of a large move, in the unit of the penalty. The linear parameters pay only a share of it. */
const DAMPING = { first: 1e-3, least: 1e-5, most: 1e3, linear: 1e-3 };

export interface SurfaceFit {
  vectors: number[][];
  /** The weighted sum of squared vol errors. */
  cost: number;
  isArbitrageFree: boolean;
  iterations: number;
  stop: Stop;
}

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value);

export class SviSurface {
  private readonly slices: readonly SviSlice[];
  private readonly ranges: readonly Range[];
  /** The cost of missing all of an average slice's vols by their own size. */
  private readonly unitCost: number;
  private readonly system: BandedPenalty;
  private readonly damping: number[];
  private penalty: number;

  constructor(slices: readonly SviSlice[], ranges: readonly Range[], isConstrained: boolean) {
    this.slices = slices;
    this.ranges = ranges;
    this.unitCost =
      total(slices.map(({ smile }) => smile.vol.reduce((sum, vol, i) => sum + smile.weight[i] * vol * vol, 0))) /
      slices.length;
    this.system = new BandedPenalty(slices.length, SVI_SIZE);
    this.damping = slices.map(() => DAMPING.first);
    this.penalty = isConstrained ? PENALTY.first : 0;
  }

  /** Gives the best surface seen that is free of arbitrage, or else the last. */
  fit(start: number[][]): SurfaceFit {
    const { slices } = this;
    let vectors = start;
    let isArbitrageFree = this.inspect(vectors);
    let best: Omit<SurfaceFit, "iterations" | "stop"> | undefined;
    let isSettled = false;
    let hasMoved = true;
    let leastDamping = DAMPING.least;
    for (let iterations = 0; ; iterations++) {
      if (hasMoved) {
        const cost = total(slices.map((slice, i) => slice.squares(vectors[i])));
        if (!best?.isArbitrageFree || (isArbitrageFree && cost < best.cost)) best = { vectors, cost, isArbitrageFree };
      }
      const isClosing = isSettled || iterations > PATIENCE;
      if (best && isClosing && isArbitrageFree && (isSettled || this.penalty > 0))
        return { ...best, iterations, stop: "converged" };
      if (best && iterations === MAX_ITERATIONS) return { ...best, iterations, stop: "iteration-limit" };
      if (iterations > 0 && this.penalty > 0 && (hasMoved || isSettled)) {
        const growth =
          !isArbitrageFree && this.penalty < (isClosing ? PENALTY.most : PENALTY.enough) ? PENALTY.growth : 1;
        for (let i = 0; i < slices.length; i++) slices[i].updateLifts(vectors[i], vectors[i - 1], growth);
        this.penalty *= growth;
      }
      // At the end, ever shorter steps let the constraints catch up with the dips.
      if (isClosing && this.penalty > 0) leastDamping = Math.max(leastDamping, 1e-3 * this.penalty);

      const before = this.merits(vectors);
      const { next, predicted } = this.step(vectors, SVI_SIZE);
      // Raw SVI's valleys curve. Solving again for the linear parameters brings the step back to the valley's floor.
      const corrected = this.step(next, FIRST_OF_VERTEX).next;
      const after = this.merits(corrected);
      const gain = Math.max(total(before) - total(predicted), 0);
      hasMoved = total(after) < total(before);
      if (hasMoved) {
        const holds = this.inspect(corrected);
        // A step that opens much arbitrage between the imposed strikes is taken again, with those strikes imposed.
        hasMoved = holds || total(this.merits(corrected)) < 3 * total(before);
        if (hasMoved) isArbitrageFree = holds;
      }
      isSettled = gain < TOLERANCE * total(before) + 1e-18 * this.unitCost;
      const isToBlame = after.map(
        (merit, i) => !(merit - predicted[i] < 0.5 * Math.max(Math.abs(before[i] - predicted[i]), gain / after.length)),
      );
      isToBlame.forEach((blamed, i) => {
        const factor = hasMoved ? (blamed ? 2 : 0.3) : blamed || isToBlame[i + 1] ? 6 : 1.5;
        this.damping[i] = clamp(this.damping[i] * factor, leastDamping, DAMPING.most);
      });
      if (hasMoved) vectors = corrected;
    }
  }

  private inspect(vectors: number[][]): boolean {
    return (
      this.penalty === 0 || this.slices.map((slice, i) => slice.inspect(vectors[i], vectors[i - 1])).every(Boolean)
    );
  }

  private merits(vectors: number[][]): number[] {
    const weight = this.penalty * this.unitCost;
    return this.slices.map(
      (slice, i) => slice.squares(vectors[i]) + (weight > 0 ? weight * slice.shortfall(vectors[i], vectors[i - 1]) : 0),
    );
  }

  /** Moves the first `moving` parameters of every slice, and predicts each slice's merit afterwards. */
  private step(vectors: number[][], moving: number): { next: number[][]; predicted: number[] } {
    const { slices, system, ranges, unitCost } = this;
    const weight = Math.sqrt(this.penalty * unitCost);
    const local = slices.map((slice, i) => slice.linearise(vectors[i]));
    const constraints = slices.map((slice, i) =>
      weight > 0 ? slice.constraintRows(vectors[i], vectors[i - 1], SVI_SIZE * i, weight) : [],
    );
    const rows: Row[] = [];
    slices.forEach((slice, i) => {
      for (const row of constraints[i]) rows.push(row);
      slice.scales(vectors[i]).forEach((scale, row) => {
        const variable = SVI_SIZE * i + row;
        const { min, max } = ranges[row];
        const isMoving = row < moving && min < max;
        const damping = !isMoving ? PINNED : this.damping[i] * (row < FIRST_OF_VERTEX ? DAMPING.linear : 1);
        system.gradient[variable] = local[i].gradient[row];
        for (let column = 0; column <= row; column++) {
          system.matrix[system.entry(variable, SVI_SIZE * i + column)] = local[i].normal[SVI_SIZE * row + column];
        }
        system.matrix[system.entry(variable, variable)] += (damping * unitCost) / scale ** 2;
        if (!isMoving) return;
        const stiffness = (30 * Math.sqrt(unitCost * (1 + this.penalty))) / scale;
        for (const [sign, room] of [
          [1, vectors[i][row] - min],
          [-1, max - vectors[i][row]],
        ]) {
          if (room > scale) continue;
          // It is b·rho that moves in a straight line, so the room left for rho grows with b.
          const slopes =
            row === 2 ? [(stiffness * room) / (vectors[i][1] + 1e-9), sign * stiffness] : [sign * stiffness];
          rows.push({ first: variable + 1 - slopes.length, slopes, value: stiffness * room });
        }
      });
    });

    const move = system.solve(rows);
    return {
      next: vectors.map((vector, i) => moved(vector, move.subarray(SVI_SIZE * i, SVI_SIZE * (i + 1)), ranges)),
      predicted: local.map((at, i) =>
        constraints[i].reduce(
          (sum, row) => sum + Math.min(rowValue(row, move), 0) ** 2,
          predictedCost(at, move, SVI_SIZE * i),
        ),
      ),
    };
  }
}

function predictedCost({ cost, gradient, normal }: Linearisation, move: Float64Array, first: number): number {
  let sum = cost;
  for (let row = 0; row < SVI_SIZE; row++) {
    let slope = 2 * gradient[row] + normal[SVI_SIZE * row + row] * move[first + row];
    for (let column = 0; column < row; column++) slope += 2 * normal[SVI_SIZE * row + column] * move[first + column];
    sum += slope * move[first + row];
  }
  return sum;
}
