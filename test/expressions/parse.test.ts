import fc from "fast-check";
import { expect, test } from "vitest";
import { compileFormula } from "../../shared/core/expressions/formula.ts";
import { InputError } from "../../shared/errors.ts";

const at = (text) => compileFormula(text, ["x", "y"])([3, 2]);

test.each([
  ["-x^2", -9],
  ["(-x)^2", 9],
  ["-2 ^ 2", -4],
  ["-x**2", -9],
  ["2^3^2", 512],
  ["y^-y^2", 1 / 16],
  ["2*x^y*2", 36],
  ["1 - x - y", -4],
  ["12 / x / y", 2],
  ["-sqrt(x + 1)^2", -4],
  ["min(x, y, 5) + max(-x, -y)", 0],
  ["cos(pi) + log(e) + 1.5e-1 + .5\n", 0.65],
])("%s is %d", (text, value) => expect(at(text)).toBe(value));

test.each([
  ["", "one formula"],
  ["2 x", "one formula"],
  ["2x", "cannot be read"],
  ["x(y + 1)", "Use * to multiply"],
  ["x^", "exponent"],
  ["(x", "Unclosed"],
  ["z", "not among the variables"],
  ["x % 2", "not supported"],
  ["exp(x, y)", "one argument"],
  ["min(x)", "two or more"],
  ["'1'", "one formula"],
  ["sma(x, 3)", "not a function here"],
  ["constructor(1)", "not a function"],
  ["toString", "not among the variables"],
  ["Math.exp(x)", "one formula"],
  [`${"(".repeat(9000)}x${")".repeat(9000)}`, "nested"],
  [`${"x+".repeat(5000)}x`, "nested"],
])("refusal %# names its cause", (text, cause) => expect(() => at(text)).toThrow(cause));

test("any text is a number or an InputError", () => {
  const unit = fc.constantFrom(..."xy12.e+-*/^(), [];?:!'", "min", "exp", "this", "__proto__");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      try {
        return typeof at(text) === "number";
      } catch (error) {
        return error instanceof InputError;
      }
    }),
    { numRuns: 3000 },
  );
});
