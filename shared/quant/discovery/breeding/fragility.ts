// Division, roots and logarithms are not protected, since that would only hide their poles. Instead, a formula is
// fragile if its rows come so near to one that new rows like them could reach it.
import { call, type Expression, number } from "../../../core/expressions/tree.ts";
import type { Scoring } from "../scoring.ts";
import { BRACKET, type Candidate, expressionOf, type Factor, factorsIn, raised, type Sum, sum, term } from "./sum.ts";

/** The nearest row must be further from the pole than this many times the spread of the nearest few. */
const [MARGIN, NEAREST] = [2, 5];
const ROW_NANOSECONDS = 2;

/** A sum over the sizes of its parts: ±1 if they cannot cancel, and 0 where they do. */
function balance(inner: Sum): Expression {
  const sizes = inner.terms.map((part) => call("abs", expressionOf(sum(0, part))));
  return call(
    "/",
    expressionOf(inner),
    sizes.reduce((a, b) => call("+", a, b), number(Math.abs(inner.constant))),
  );
}

/** Expressions that are 0 where the factor stops being defined. */
function distances(factor: Factor): Expression[] {
  const { base, inner, power } = factor;
  const found: Expression[] = [];
  if (power < 0 || !Number.isInteger(power)) {
    const value = expressionOf(sum(0, term(1, raised(factor, 1))));
    found.push(!inner ? call("sign", value) : base === BRACKET ? balance(inner) : value);
  }
  if (inner && base === "log") found.push(balance(inner));
  if (inner && base === "asin") found.push(call("-", number(1), call("abs", expressionOf(inner))));
  return found;
}

export function isFragile({ frame, from, to }: Scoring, candidate: Candidate): boolean {
  return factorsIn(candidate)
    .flatMap(distances)
    .some((distance) => {
      const { program, outputs } = frame.compile([distance]);
      program.run(from, to);
      frame.work += ROW_NANOSECONDS * (to - from);
      const values = frame.view(outputs[0]);
      const side = Math.sign(values[from]);
      const nearest: number[] = Array(NEAREST).fill(Infinity);
      for (let row = from; row < to; row++) {
        const gap = side * values[row];
        if (!(gap > 0)) return true;
        if (gap < nearest[NEAREST - 1])
          nearest.splice(
            nearest.findIndex((other) => gap < other),
            0,
            gap,
          );
        nearest.length = NEAREST;
      }
      return nearest[0] < MARGIN * (nearest[NEAREST - 1] - nearest[0]);
    });
}
