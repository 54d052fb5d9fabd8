import fc from "fast-check";
import { expect, test } from "vitest";
import { Frame } from "../../shared/core/expressions/frame.ts";
import { printExpression } from "../../shared/core/expressions/print.ts";
import { isFragile } from "../../shared/quant/discovery/breeding/fragility.ts";
import { inputsOf } from "../../shared/quant/discovery/breeding/inputs.ts";
import { simplified } from "../../shared/quant/discovery/breeding/simplify.ts";
import { applied, BRACKET, expressionOf, input, sum, term } from "../../shared/quant/discovery/breeding/sum.ts";
import { market, tableOf } from "../support/discovery.ts";

const [x, y] = [1, 2].map((seed) => tableOf(100, (random) => random.uniform(0.5, 2), seed));
const frame = new Frame("float64", 100).load({ x, y });
const valuesOf = (tree) => [...frame.evaluate(expressionOf(tree))];
const [X, Y] = [input("x"), input("y")];

test("simplifying keeps a sum's value, to 1e-9 of its size", () => {
  const numbers = fc.constantFrom(1, -1, 2, 0.3, -1.7, Math.PI / 2);
  const powers = fc.constantFrom(1, 1, 2, -1);
  const { tree } = fc.letrec((tie) => ({
    tree: fc
      .tuple(fc.oneof(fc.constant(0), numbers), fc.array(tie("term"), { minLength: 1, maxLength: 3 }))
      .map(([constant, terms]) => sum(constant, ...terms)),
    term: fc
      .tuple(numbers, fc.array(tie("factor"), { maxLength: 2 }))
      .map(([coefficient, factors]) => term(coefficient, ...factors)),
    factor: fc.oneof(
      { maxDepth: 2 },
      fc.tuple(fc.constantFrom("x", "y"), powers).map(([name, power]) => input(name, power)),
      fc
        .tuple(fc.constantFrom(BRACKET, "exp", "sin", "cos", "tanh", "abs"), tie("tree"), fc.constantFrom(1, 2))
        .map((parts) => applied(...parts)),
    ),
  }));
  const property = fc.property(tree, (before) => {
    const [wanted, found] = [valuesOf(before), valuesOf(simplified(before))];
    fc.pre(wanted.every((value) => Math.abs(value) < 1e3));
    return wanted.every((value, row) => Math.abs(found[row] - value) < 1e-9 * (1 + Math.abs(value)));
  });
  fc.assert(property, { numRuns: 200, seed: 1 });
});

test.each([
  [sum(0, term(2, X, Y), term(3, Y, X), term(1, X, input("x", -1))), "5 * x * y + 1"],
  [sum(0, term(1, applied("exp", sum(0, term(1, X))), applied("exp", sum(0, term(1, Y)), -1))), "exp(x - y)"],
  [sum(0, term(1, applied("exp", sum(0, term(2, applied("log", sum(0, term(1, X)))))))), "x^2"],
  [sum(0, term(1, applied("sin", sum(Math.PI / 2, term(-1, X))))), "cos(x)"],
  [sum(0, term(6, applied(BRACKET, sum(4, term(2, X)), -1))), "3 / (x + 2)"],
])("sum %# simplifies to its plain form", (tree, text) =>
  expect(printExpression(expressionOf(simplified(tree)))).toBe(text),
);

test("a formula is fragile when its rows reach or crowd a pole, and only then", () => {
  const fragile = (factor) => isFragile({ frame, from: 0, to: 100 }, [sum(0, term(1, factor))]);
  const shifted = (shift) => sum(-shift, term(1, X));
  const crowded = Math.min(...x) - 1e-4;
  expect(
    [applied(BRACKET, shifted(1), -1), applied("log", shifted(crowded)), applied("asin", shifted(1))].map(fragile),
  ).toEqual([true, true, true]);
  expect([input("x", -0.5), applied("log", shifted(0.1)), applied(BRACKET, shifted(1), 2)].map(fragile)).toEqual([
    false,
    false,
    false,
  ]);
});

test("a price's level is not offered as an input, and a stationary column's is", () => {
  const rows = market(2000, 0);
  const columns = Object.fromEntries(["price", "a"].map((name) => [name, Float64Array.from(rows, (row) => row[name])]));
  expect(inputsOf(columns, [], 50).plain).toEqual(["a"]);
});
