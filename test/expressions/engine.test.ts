import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Frame } from "../../shared/core/expressions/frame.ts";
import { FUNCTIONS, OPERATORS, ROLLING } from "../../shared/core/expressions/language.ts";
import { ANY_NAME, parseExpression } from "../../shared/core/expressions/parse.ts";
import { printExpression } from "../../shared/core/expressions/print.ts";
import { reachOf } from "../../shared/core/expressions/reach.ts";
import { call, named, number, parameter, withValues } from "../../shared/core/expressions/tree.ts";
import { normalCdf } from "../../shared/core/numerics/normal.ts";
import { Random } from "../../shared/core/numerics/random.ts";

const ROWS = 1100;
const random = new Random(1);
const column = (draw) => Array.from({ length: ROWS }, () => Math.fround(draw()));
const [x, y] = [column(() => random.uniform(-3, 3)), column(() => random.uniform(0.1, 4))];
const frames = Object.fromEntries(
  ["float32", "float64"].map((precision) => [precision, new Frame(precision, ROWS).load({ x, y })]),
);
const parse = (text) => parseExpression(text, ANY_NAME);
const values = (text, precision = "float64") => [...frames[precision].evaluate(parse(text))];
const sum = (list) => list.reduce((a, b) => a + b, 0);

function largestError(found, wanted) {
  expect(found.map(Number.isNaN)).toEqual(wanted.map(Number.isNaN));
  return Math.max(...wanted.map((value, i) => Math.abs(found[i] - value) / Math.max(Math.abs(value), 1) || 0));
}

const trees = (leaves, windows) =>
  fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 5, depthSize: "xlarge" },
      leaves,
      ...[OPERATORS, FUNCTIONS].map((table) =>
        fc
          .tuple(fc.constantFrom(...table), tie("tree"), tie("tree"), tie("tree"))
          .map(([[op, { arity }], ...args]) => call(op, ...args.slice(0, arity))),
      ),
      fc
        .tuple(fc.constantFrom(...ROLLING.keys()), tie("tree"), windows)
        .map(([op, series, window]) => call(op, series, number(window))),
    ),
  })).tree;
const windows = fc.integer({ min: 2, max: 30 });

const MATH = "abs acos asin atan ceil cos cosh exp floor log log10 log2 round sign sin sinh sqrt tan tanh".split(" ");
describe.each([
  ...MATH.map((name) => [`${name}(x)`, Math[name]]),
  ["sin(64 * x) + cos(64 * y)", (x, y) => Math.sin(64 * x) + Math.cos(64 * y)],
  ["ncdf(x)", normalCdf],
  ["x^2 - y^-3 + y^2.5", (x, y) => x ** 2 - y ** -3 + y ** 2.5],
  ["x^y", (x, y) => x ** y],
  ["x^floor(y)", (x, y) => x ** Math.floor(y)],
  ["min(x, y, 1) / max(-x, y)", (x, y) => Math.min(x, y, 1) / Math.max(-x, y)],
  ["x > 1 && y <= 2 || floor(x) == -1 ? x : -y", (x, y) => ((x > 1 && y <= 2) || Math.floor(x) === -1 ? x : -y)],
  ["(x >= y) + (x < 0) * 2 + (sign(x) != 1)", (x, y) => (x >= y) + (x < 0) * 2 + (Math.sign(x) !== 1)],
  ["log(x) > 0 ? 1 : 2", (x) => (x < 0 ? Number.NaN : x > 1 ? 1 : 2)],
  ["x > 0 ? log(x) : 0", (x) => (x > 0 ? Math.log(x) : 0)],
])("%s", (text, truth) => {
  test("is JavaScript's exactly in float64, and to 1e-6 in float32", () => {
    const wanted = x.map((_, row) => truth(x[row], y[row]));
    expect(values(text)).toEqual(wanted);
    expect(largestError(values(text, "float32"), wanted)).toBeLessThan(1e-6);
  });
});

// Hull, "Options, Futures, and Other Derivatives": spot 42, strike 40, rate 10%, vol 20%, half a year.
test("Black's formula gives Hull's call of 4.76 to the cent, and the intrinsic value at no deviation", () => {
  expect(values("exp(-0.05) * black(42 * exp(0.05), 40 + 0 * x, 0.2 * sqrt(0.5))")[0]).toBeCloseTo(4.76, 2);
  expect(values("black(y, 1, 0)")).toEqual(values("max(y - 1, 0)"));
  expect(values("black(y, y, 0)")[0]).toBe(0);
  expect(values("black(y, 1, -1)")[0]).toBeNaN();
});

const mean = (window) => sum(window) / window.length;
describe.each([
  ["sma", mean],
  ["std", (window) => Math.sqrt(sum(window.map((value) => (value - mean(window)) ** 2)) / (window.length - 1))],
  ["lowest", (window) => Math.min(...window)],
  ["highest", (window) => Math.max(...window)],
])("%s", (name, truth) => {
  test.each([2, 7, 600])("of %d rows is its definition, to 1e-13 in float64 and 1e-6 in float32", (window) => {
    const series = y.map((value, row) => value + x[row - 3]);
    const wanted = series.map((_, row) =>
      row < window + 2 ? Number.NaN : truth(series.slice(row - window + 1, row + 1)),
    );
    expect(largestError(values(`${name}(y + lag(x, 3), ${window})`), wanted)).toBeLessThan(1e-13);
    expect(largestError(values(`${name}(y + lag(x, 3), ${window})`, "float32"), wanted)).toBeLessThan(1e-6);
  });
});

test("an exponential mean follows its recursion to 1e-13", () => {
  let level = x[0];
  const wanted = x.map((value) => {
    level = 0.8 * level + 0.2 * value;
    return level;
  });
  expect(largestError(values("ema(x, 9)").slice(8), wanted.slice(8))).toBeLessThan(1e-13);
});

test("a window forgets an outlier and a NaN, and the mean of a flat price is that price exactly", () => {
  const price = [1e30, Number.NaN, ...Array(20).fill(100.1)];
  for (const precision of ["float32", "float64"]) {
    const frame = new Frame(precision, 22).load({ price });
    expect([...frame.evaluate(parse("abs(sma(price, 3) - sma(price, 7)) + std(price, 5)")).slice(8)]).toEqual(
      Array(14).fill(0),
    );
  }
});

test("no expression reads a later row", () => {
  const leaves = fc.constantFrom(named("x"), named("y"), number(0.5));
  const altered = new Frame("float64", ROWS).load({
    x: x.map((v, row) => (row < 200 ? v : 9)),
    y: y.map((v, row) => (row < 200 ? v : 9)),
  });
  const property = fc.property(trees(leaves, windows), (tree) => {
    expect(altered.evaluate(tree).slice(0, 200)).toEqual(frames.float64.evaluate(tree).slice(0, 200));
  });
  fc.assert(property, { numRuns: 150, seed: 1 });
  for (const text of ["lag(x, -1)", "sma(x, 0)", "sma(x, y)"]) expect(reachOf(parse(text)).warmUp).toBe(Infinity);
});

test("any tree prints as text that parses back to it", () => {
  const names = fc.oneof(fc.constantFrom("e", "this", "Adj Close", 'a"b\\n', "column", "1st"), fc.string());
  const leaves = fc.oneof(names.map(named), fc.double({ noNaN: true }).map(number));
  const property = fc.property(trees(leaves, windows), (tree) => {
    expect(parse(printExpression(tree))).toEqual(tree);
  });
  fc.assert(property, { numRuns: 500, seed: 1 });
  expect(printExpression(parse("((-x)^2 - (y - (1))) / (2*x) + -x^-2"))).toBe("((-x)^2 - (y - 1)) / (2 * x) + -x^-2");
});

test.each([
  ...[...MATH, "ncdf", "npdf"].map((name) => `${name}(p * y / 4 + q / 10) + p * q`),
  "y^p + q^y - (p * x)^3 / (q + y)",
  "black(p * y, q, p) - -q",
  "x > 0 ? min(p * x, q) : max(q * x, -p)",
])("the derivatives of %s are its differences, to 1e-6", (text) => {
  const frame = frames.float64;
  const tree = withValues(parse(text), new Map(["p", "q"].map((name, i) => [name, parameter(i)])));
  const { program, outputs, derivatives } = frame.compile([tree], true);
  const at = (point, column) => {
    program.run(0, 50, point);
    return [...frame.view(column).slice(0, 50)];
  };
  const point = [0.7, 1.3];
  expect(derivatives[0]).toHaveLength(2);
  for (const { parameter: i, column } of derivatives[0]) {
    const [up, down] = [1e-6, -1e-6].map((step) => at(point.with(i, point[i] + step), outputs[0]));
    expect(
      largestError(
        at(point, column),
        up.map((value, row) => (value - down[row]) / 2e-6),
      ),
    ).toBeLessThan(1e-6);
  }
});

test("a compiled tree follows each load, even when its kept columns were forgotten in between", () => {
  const frame = new Frame("float64", 4);
  const compiled = frame.compiler([parse("sma(2 * x, 2) + lag(x + 1, 1)")]);
  const last = (x) => {
    frame.load({ x });
    const { program, outputs } = compiled();
    program.run(1, 4);
    return frame.view(outputs[0])[3];
  };
  expect([last([0, 0, 1, 2]), last([0, 0, 3, 4])]).toEqual([5, 11]);
  for (let n = 0; n < 1100; n++) frame.evaluate(parse(`lag(x + ${n + 2}, 1)`));
  expect(last([0, 0, 5, 6])).toBe(17);
});
