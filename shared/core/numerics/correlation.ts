// Correlation matrices. A matrix is a list of rows.
import { checkBudget } from "./budget.ts";
import { indices } from "./lists.ts";

export type Matrix = number[][];

/** Jacobi's method converges quadratically, and ten sweeps are usual. */
const MAX_SWEEPS = 50;
/** Higham's converges linearly, in tens of rounds for matrices of tens of rows. */
const MAX_PROJECTIONS = 1000;
const SETTLED = 1e-10;
/** An eigenvalue this far below zero is rounding, as in a matrix with a correlation of 1. */
const ROUNDING = 1e-9;

const matrixOf = (size: number, entry: (row: number, column: number) => number): Matrix =>
  indices(size).map((row) => indices(size).map((column) => entry(row, column)));

/** Of a symmetric matrix, by Jacobi's rotations. Column k of `vectors` belongs to `values[k]`. */
function eigen(matrix: Matrix): { values: number[]; vectors: Matrix } {
  const size = matrix.length;
  const a = matrix.map((row) => [...row]);
  const vectors = matrixOf(size, (row, column) => Number(row === column));
  for (let sweep = 0, hasTurned = true; hasTurned && sweep < MAX_SWEEPS; sweep++) {
    hasTurned = false;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        if (Math.abs(a[p][q]) < Number.EPSILON) continue;
        hasTurned = true;
        const angle = Math.atan((2 * a[p][q]) / (a[q][q] - a[p][p])) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (const row of [...a, ...vectors])
          [row[p], row[q]] = [cos * row[p] - sin * row[q], sin * row[p] + cos * row[q]];
        [a[p], a[q]] = [a[p].map((x, k) => cos * x - sin * a[q][k]), a[p].map((x, k) => sin * x + cos * a[q][k])];
      }
    }
  }
  return { values: a.map((row, k) => row[k]), vectors };
}

/**
 * L with L·Lᵀ equal to a correlation matrix, or undefined if it has a negative eigenvalue. Its columns are the principal
 * components, largest first, so that the first of some quasi-random numbers carries the most variance.
 */
export function correlationFactor(matrix: Matrix): Matrix | undefined {
  const { values, vectors } = eigen(matrix);
  if (Math.min(...values) < -ROUNDING) return undefined;
  const order = indices(values.length).sort((a, b) => values[b] - values[a]);
  return vectors.map((row) => order.map((k) => row[k] * Math.sqrt(Math.max(values[k], 0))));
}

/**
 * The nearest correlation matrix in the Frobenius norm, by the alternating projections of Higham, "Computing the nearest
 * correlation matrix: a problem from finance" (2002). No eigenvalue of it is below `margin`.
 */
export function nearestCorrelation(matrix: Matrix, margin = 0): Matrix {
  const size = matrix.length;
  let nearest = matrix;
  let correction = matrixOf(size, () => 0);
  for (let round = 0; round < MAX_PROJECTIONS; round++) {
    checkBudget();
    const corrected = matrixOf(size, (i, j) => nearest[i][j] - correction[i][j]);
    const { values, vectors } = eigen(corrected);
    const definite = matrixOf(size, (i, j) =>
      values.reduce((sum, value, k) => sum + Math.max(value, margin) * vectors[i][k] * vectors[j][k], 0),
    );
    correction = matrixOf(size, (i, j) => definite[i][j] - corrected[i][j]);
    nearest = matrixOf(size, (i, j) => (i === j ? 1 : definite[i][j]));
    if (definite.every((row, i) => Math.abs(row[i] - 1) < SETTLED)) break;
  }
  return nearest;
}
