// Sobol, "On the distribution of points in a cube and the approximate evaluation of integrals" (1967).
// A polynomial over GF(2) is a whole number whose bit i is the coefficient of xⁱ.
import { Random } from "./random.ts";

export const SOBOL_BITS = 32;

function degreeOf(polynomial: number): number {
  return 31 - Math.clz32(polynomial);
}

/** Whether the powers of x run through every non-zero remainder. */
function isPrimitive(polynomial: number): boolean {
  const size = 1 << degreeOf(polynomial);
  let power = 1;
  for (let order = 1; ; order++) {
    power <<= 1;
    if (power & size) power ^= polynomial;
    if (power === 1) return order === size - 1;
  }
}

function columnsOf(polynomial: number, random: Random): Int32Array {
  const degree = degreeOf(polynomial);
  const columns = new Int32Array(SOBOL_BITS);
  for (let bit = 0; bit < degree; bit++) columns[bit] = (1 << bit) | random.below(1 << bit);
  for (let bit = degree; bit < SOBOL_BITS; bit++) {
    columns[bit] = columns[bit - degree] << degree;
    for (let back = 1; back <= degree; back++) {
      if ((polynomial >> (degree - back)) & 1) columns[bit] ^= columns[bit - back];
    }
  }
  return columns;
}

/**
 * The direction numbers of each dimension, with their bits reversed: bit 0 is the first binary digit. Primitive
 * polynomials are taken in ascending order, and the free initial numbers are drawn from a fixed seed, as in Jäckel,
 * "Monte Carlo methods in finance" (2002), chapter 8.
 */
export function sobolDirections(dimensions: number): Int32Array[] {
  const directions: Int32Array[] = [Int32Array.from({ length: SOBOL_BITS }, (_, bit) => 1 << bit)];
  for (let polynomial = 3; directions.length < dimensions; polynomial += 2) {
    if (isPrimitive(polynomial)) directions.push(columnsOf(polynomial, new Random(polynomial)));
  }
  return directions;
}

/** One coordinate of a point, with its bits reversed. */
export function sobolPoint(columns: Int32Array, index: number): number {
  let point = 0;
  for (let rest = index, bit = 0; rest !== 0; rest >>>= 1, bit++) if (rest & 1) point ^= columns[bit];
  return point;
}
