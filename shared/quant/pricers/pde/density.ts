import { checkBudget } from "../../../core/numerics/budget.ts";
import { constantVariance, type SquareRootVariance } from "./diffusion.ts";
import { dropFloors, Grid } from "./grid.ts";
import { buffers, kernel } from "./kernel.ts";
import { varianceNodes } from "./mesh.ts";
import { cubicAt } from "./stencils.ts";

/** For each node of spot: its probability, and that times the expected variance there. */
export interface Marginal {
  mass: Float64Array;
  variance: Float64Array;
}

/** Transposes a tridiagonal matrix, held as three weights for each row, each in so many lanes. */
function transpose(weights: Float64Array, rows: number, lanes: number): void {
  for (let row = 0; row < rows - 1; row++) {
    for (let above = (3 * row + 2) * lanes; above < (3 * row + 3) * lanes; above++) {
      const weight = weights[above];
      weights[above] = weights[above + lanes];
      weights[above + lanes] = weight;
    }
  }
}

/** The probability of each spot and variance, which goes forward in time by the transpose of a pricer's operator. */
export class Density {
  private readonly grid: Grid;
  private readonly variances: Float64Array;
  private readonly values: Float64Array;

  /** Node i of spot is at ln y = width·sinh(spacing·(i − centre)). */
  constructor(
    random: SquareRootVariance,
    years: number,
    { nodes, centre, spacing, width }: Record<"nodes" | "centre" | "spacing" | "width", number>,
    lines: number,
  ) {
    kernel.placeNodes(nodes, centre, spacing, width, width);
    this.grid = new Grid({ local: constantVariance(1), random }, years, nodes, lines);
    this.variances = varianceNodes(random, years, lines);
    this.values = buffers.values.subarray(0, 2 * (nodes + 1) * lines);
    dropFloors();
    transpose(buffers.across, lines, 1);
    transpose(buffers.mixedAcross, lines, 1);
    const { first, value } = cubicAt(this.variances, random.v0);
    value.forEach((weight, i) => {
      this.values[2 * ((first + i) * (nodes + 1) + centre)] = weight;
    });
  }

  saved(): Float64Array {
    return this.values.slice();
  }

  restore(saved: Float64Array): void {
    this.values.set(saved);
  }

  marginal(): Marginal {
    return this.addMarginal(this.emptyMarginal(), this.values, 1);
  }

  /** Takes steps of these lengths under one squared leverage, and gives the marginal's mean over them. */
  advance(leverage: Float64Array, steps: readonly number[]): Marginal {
    const { nodes, lines } = this.grid;
    this.grid.setVariances(leverage);
    transpose(buffers.diffusion, nodes, 2);
    transpose(buffers.mixedAlong, nodes, 1);
    const total = steps.reduce((sum, years) => sum + years);
    const mean = this.emptyMarginal();
    for (const years of steps) {
      checkBudget();
      kernel.stepDensity(nodes, lines, years);
      this.addMarginal(mean, buffers.change, years / total);
    }
    return mean;
  }

  private emptyMarginal(): Marginal {
    return { mass: new Float64Array(this.grid.nodes), variance: new Float64Array(this.grid.nodes) };
  }

  private addMarginal(sum: Marginal, probabilities: Float64Array, share: number): Marginal {
    const { nodes, lines } = this.grid;
    const { mass, variance } = sum;
    for (let line = 0; line < lines; line++) {
      const weighted = share * this.variances[line];
      for (let node = 0, at = 2 * line * (nodes + 1); node < nodes; node++, at += 2) {
        mass[node] += share * probabilities[at];
        variance[node] += weighted * probabilities[at];
      }
    }
    return sum;
  }
}
