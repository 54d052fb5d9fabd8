import { correlationFactor, type Matrix, nearestCorrelation } from "../../core/numerics/correlation.ts";
import { faultAt, InputError, listed } from "../../errors.ts";
import type { Trade } from "../../quant/pricers/monte-carlo/book.ts";
import type { Correlation } from "./book-schemas.ts";

/** The nearest matrix is given to this many places. */
const PLACES = 6;

export function positionOf(
  name: string,
  names: readonly (string | undefined)[],
  place: Parameters<typeof faultAt>[0],
): number {
  const position = names.indexOf(name);
  if (position >= 0) return position;
  const known = names[0] === undefined ? "the request has no underlyings" : `they are ${listed(names as string[])}`;
  throw faultAt(place, `${JSON.stringify(name)} is not among the underlyings: ${known}`);
}

/** It is kept far enough inside the valid matrices to be one still, once rounded. */
function notACorrelationMatrix(matrix: Matrix, names: readonly (string | undefined)[]): InputError {
  const nearest = nearestCorrelation(matrix, matrix.length * 10 ** -PLACES);
  const pairs = nearest.flatMap((row, i) =>
    row
      .slice(i + 1)
      .map((value, j) => ({ between: [names[i], names[i + 1 + j]], value: Number(value.toFixed(PLACES)) })),
  );
  const message = `No assets can have all these correlations: their matrix has a negative eigenvalue. The nearest that they can have are ${JSON.stringify(pairs)}`;
  return new InputError("invalid-market", message, ["correlations"]);
}

/** The factor of the correlation matrix, or nothing where no trade depends on it. */
export function loadingsOf(
  correlations: readonly Correlation[],
  names: readonly (string | undefined)[],
  trades: readonly Trade[],
): Matrix | undefined {
  const given: (number | undefined)[][] = names.map((_, i) => names.map((_, j) => (i === j ? 1 : undefined)));
  correlations.forEach(({ between, value }, index) => {
    const [i, j] = between.map((name) => positionOf(name, names, ["correlations", index, "between"]));
    if ((given[i][j] ?? value) !== value)
      throw faultAt(["correlations", index], `the correlation of ${between.join(" with ")} is already ${given[i][j]}`);
    given[i][j] = value;
    given[j][i] = value;
  });
  trades.forEach(({ underlying: { assets } }, index) => {
    for (const i of assets) {
      const j = assets.find((other) => given[i][other] === undefined);
      if (j === undefined) continue;
      throw faultAt(
        ["instruments", index, "on"],
        `it needs the correlation of ${names[i]} with ${names[j]}: add it to correlations`,
      );
    }
  });
  const matrix = given.map((row) => row.map((value) => value ?? 0));
  const loadings = correlationFactor(matrix);
  if (!loadings) throw notACorrelationMatrix(matrix, names);
  return trades.some(({ underlying }) => underlying.assets.length > 1) ? loadings : undefined;
}
