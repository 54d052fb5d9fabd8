import type { NamedScenario, Term } from "./sensitivity.ts";

/** Multiples of a bump. The first `used` give the derivative, and the gap to what all of them give is its bias. */
export interface Stencil {
  multiples: readonly number[];
  used: number;
}

export const CENTRAL: Stencil = { multiples: [-1, 0, 1, 2], used: 3 };
const WIDE = [-1, 0, 1, 2, -2, 3];
/** Delta is precise enough to gain from a formula of fourth order. Gamma would gain only noise. */
export const AROUND_SPOT = { delta: { multiples: WIDE, used: 5 }, gamma: { multiples: WIDE, used: 3 } };
export const ONE_SIDED: Stencil = { multiples: [0, 1, 2, 3, 4], used: 3 };
/** Across a kink, formulas of any order are wrong alike. The gap to one on these multiples alone shows by how much. */
const ONE_SIDE = [0, 1, 2];

/** The weights on the values at these points that give a derivative at 0 of the polynomial through them. */
export function derivativeWeights(points: readonly number[], order: 1 | 2): number[] {
  return points.map((point) => {
    // Lagrange's basis polynomial, up to its square term.
    let [constant, slope, square] = [1, 0, 0];
    for (const other of points.filter((each) => each !== point)) {
      const scaled = [-other * constant, constant - other * slope, slope - other * square];
      [constant, slope, square] = scaled.map((coefficient) => coefficient / (point - other));
    }
    return order === 1 ? slope : 2 * square;
  });
}

/** A finite difference, from the scenario at each shift. */
export function difference(
  { multiples, used }: Stencil,
  bump: number,
  order: 1 | 2,
  scenarioAt: (shift: number) => NamedScenario,
): Term[] {
  const shifts = multiples.map((multiple) => multiple * bump);
  const [weights, finer, oneSide] = [shifts.slice(0, used), shifts, ONE_SIDE.map((multiple) => multiple * bump)].map(
    (points) => derivativeWeights(points, order),
  );
  return shifts.map((shift, i) => ({
    scenario: scenarioAt(shift),
    weight: weights[i] ?? 0,
    bias: (weights[i] ?? 0) - finer[i],
    kinkBias: (weights[i] ?? 0) - (oneSide[ONE_SIDE.indexOf(multiples[i])] ?? 0),
  }));
}
