// Fitting finds a wave's frequency only from within half a cycle of it. So this move reads it from a periodogram of the
// residuals, after Schuster (1898), which needs no even spacing.
import { mean } from "../../../core/numerics/statistics.ts";
import { type Move, type Situation, someOf } from "./grammar.ts";
import { alone, anyInput } from "./parts.ts";
import { applied, BRACKET, type Factor, input, sum, term } from "./sum.ts";

const MOST_ROWS = 384;
/** Over the range of the wave's argument. */
const CYCLES = { fewest: 8, most: 1024 };
const FREQUENCIES_PER_CYCLE = 4;
/** Noise reaches this far above the log of the number of frequencies in one scan of about 400. */
const PEAK_MARGIN = 6;
const MOST_INPUTS = 6;
const ROW_NANOSECONDS = 2;

interface Wave {
  frequency: number;
  phase: number;
}

/** The cosine in `x` that explains most of `y`, if it explains more than chance would. */
function strongestWave(x: Float64Array, y: Float64Array, cycles: number): Wave | undefined {
  const step = (2 * Math.PI) / (Math.max(...x) - Math.min(...x)) / FREQUENCIES_PER_CYCLE;
  const [turnCos, turnSin] = [Math.cos, Math.sin].map((part) => x.map((value) => part(step * value)));
  const centre = mean(y);
  const [real, imaginary] = [y.map((value) => value - centre), new Float64Array(y.length)];
  const count = cycles * FREQUENCIES_PER_CYCLE;
  let peak = (Math.log(count) + PEAK_MARGIN) * real.reduce((total, value) => total + value * value, 0);
  let found: Wave | undefined;
  for (let index = 1; index <= count; index++) {
    let [along, across] = [0, 0];
    for (let row = 0; row < x.length; row++) {
      const turned = real[row] * turnCos[row] - imaginary[row] * turnSin[row];
      imaginary[row] = real[row] * turnSin[row] + imaginary[row] * turnCos[row];
      real[row] = turned;
      along += turned;
      across += imaginary[row];
    }
    if (along * along + across * across > peak) {
      peak = along * along + across * across;
      found = { frequency: index * step, phase: -Math.atan2(across, along) };
    }
  }
  return found;
}

/** A cosine in the product of `factors`, at a share of the strongest wave's frequency. */
function waveIn(
  { atoms, screen }: Situation,
  factors: Factor[],
  y: Float64Array,
  cycles: number,
  share: number,
): Factor[] {
  const atom = atoms.add(applied(BRACKET, alone(...factors)));
  const wave = atom && strongestWave(screen.firstRows(atom.column, y.length), y, cycles);
  screen.count(cycles * FREQUENCIES_PER_CYCLE, ROW_NANOSECONDS * y.length);
  return wave ? [applied("cos", sum(share * wave.phase, term(share * wave.frequency, ...factors)))] : [];
}

export const addWave: Move = (at) => {
  const { random, tree, screen } = at;
  const residuals = screen.residuals(at.candidate, at.output, MOST_ROWS);
  if (!residuals) return undefined;
  const cycles = Math.round(CYCLES.fewest * (CYCLES.most / CYCLES.fewest) ** (random.uniform() ** 2));
  let waves: Factor[];
  if (random.chance(0.15)) {
    // A product of waves in different inputs shows in none of them alone. Its square does, at twice the frequency.
    const squares = residuals.map((value) => value * value);
    waves = someOf(at.inputs.plain, MOST_INPUTS, random).flatMap((text) =>
      waveIn(at, [input(text)], squares, cycles, 0.5),
    );
  } else {
    const factors = Array.from({ length: 1 + random.below(3) }, (_, i) =>
      anyInput(at, i > 0 && random.chance(0.4) ? -1 : 1),
    );
    waves = waveIn(at, factors, residuals, cycles, 1);
  }
  return waves.length > 0 ? sum(tree.constant, ...tree.terms, term(1e-3, ...waves)) : undefined;
};
