// Least squares on a target column. The cost is the mean squared error, as a share of the target's variance.
import { mean } from "../../../core/numerics/statistics.ts";
import { InputError } from "../../../errors.ts";
import type { Objective, Outputs } from "../objective.ts";

interface Facts {
  mean: number;
  variance: number;
}

/** A smaller share of the sum of squares is rounding error: the target is constant there, and has no R². */
const LEAST_SPREAD = 1e-10;

export function regression({ target }: { target: string }): Objective<Facts> {
  return {
    columns: [target],
    columnsToPredict: [],
    outputs: [{ name: "value", start: "0" }],
    baseline: "the target's mean",
    isSeries: false,
    lookBack: 0,
    lookAhead: 0,
    period: 1,
    nanosecondsPerRow: 2,

    study({ columns }) {
      const values = columns[target];
      if (values.every((y) => y === values[0])) {
        throw new InputError(
          "invalid-request",
          `${target} is ${values[0]} in every row searched: nothing is left to explain`,
          ["objective", "target"],
        );
      }
      const centre = mean(values);
      return { mean: centre, variance: mean(values.map((y) => (y - centre) ** 2)) };
    },

    open({ columns }, facts) {
      const wanted = columns[target];
      const squaredErrors = ({ values: [fitted], from, to }: Outputs): number => {
        let sum = 0;
        for (let row = from; row < to; row++) sum += (fitted[row] - wanted[row]) * (fitted[row] - wanted[row]);
        return sum;
      };
      return {
        inputs: {},
        totals(outputs, derivatives) {
          const { values, from, to } = outputs;
          if (derivatives) {
            const [fitted, slopes, curvature] = [values[0], derivatives.slopes[0], 2 / ((to - from) * facts.variance)];
            for (let row = from; row < to; row++) slopes[row] = curvature * (fitted[row] - wanted[row]);
            derivatives.curvatures[0].fill(curvature, from, to);
          }
          return [to - from, squaredErrors(outputs)];
        },
        tally(outputs, [rows, errors, sum, squares, largest] = [0, 0, 0, 0, 0]) {
          const { values, from, to } = outputs;
          for (let row = from; row < to; row++) {
            sum += wanted[row] - facts.mean;
            squares += (wanted[row] - facts.mean) ** 2;
            largest = Math.max(largest, Math.abs(values[0][row] - wanted[row]));
          }
          return [rows + to - from, errors + squaredErrors(outputs), sum, squares, largest];
        },
        predict: ({ values, from, to }) => Array.from(values[0].subarray(from, to)),
      };
    },

    cost: ([rows, errors], { variance }) => errors / (rows * variance),
    score: { name: "rmse", of: ([rows, errors]) => Math.sqrt(errors / rows) },
    // Granger and Newbold, "Spurious regressions in econometrics" (1974).
    doubt: ({ rSquared }) =>
      rSquared <= 0
        ? "It explains none of the target's variation there, and unrelated series that wander often gain as much."
        : undefined,
    measures([rows, errors, sum, squares, maxError]) {
      const spread = squares - (sum * sum) / rows;
      return {
        rmse: Math.sqrt(errors / rows),
        maxError,
        ...(spread > LEAST_SPREAD * squares && { rSquared: 1 - errors / spread }),
      };
    },
  };
}
