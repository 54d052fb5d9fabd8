// An expression as a function of a point. Each variable is a column, and each point a row.
import { Frame } from "./frame.ts";
import { parseExpression } from "./parse.ts";

export interface Formula {
  (point: readonly number[]): number;
  /** At many points in one run. */
  each?(points: readonly (readonly number[])[]): number[];
}

const BATCH = 128;

/** Text as a function of the variables, in the order of `names`. It is worked out in float64. */
export function compileFormula(text: string, names: readonly string[]): Formula {
  const otherwise = "is not among the variables: add it with its bounds";
  const tree = parseExpression(text, { has: (name) => names.includes(name), otherwise, hasRows: false });
  const frame = new Frame("float64", BATCH);
  const firsts = names.map((name) => frame.input(name) / 8);
  const { program, outputs } = frame.compile([tree]);
  const [{ doubles }, output] = [frame, outputs[0] / 8];
  const place = (point: readonly number[], row: number): void => {
    for (let i = 0; i < firsts.length; i++) doubles[firsts[i] + row] = point[i];
  };

  const formula: Formula = (point) => {
    place(point, 0);
    program.run(0, 1);
    return doubles[output];
  };
  formula.each = (points) => {
    const values: number[] = [];
    for (let first = 0; first < points.length; first += BATCH) {
      const rows = Math.min(BATCH, points.length - first);
      for (let row = 0; row < rows; row++) place(points[first + row], row);
      program.run(0, rows);
      for (let row = 0; row < rows; row++) values.push(doubles[output + row]);
    }
    return values;
  };
  return formula;
}
