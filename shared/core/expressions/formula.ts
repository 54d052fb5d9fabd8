// A formula is parsed to a tree, and the tree becomes closures over a fixed table of operations. No text is ever run.
import jsep from "jsep";
import { InputError } from "../../errors.ts";

export type Formula = (point: readonly number[]) => number;

const MAX_DEPTH = 1000;

export const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
]);
const ONE_ARGUMENT = "abs acos asin atan ceil cos cosh exp floor log log10 log2 round sign sin sinh sqrt tan tanh";
const FUNCTIONS = new Map(ONE_ARGUMENT.split(" ").map((name) => [name, Math[name as "abs"]]));
const EXTREMES = new Map([
  ["min", Math.min],
  ["max", Math.max],
]);
export const FUNCTION_NAMES = [...FUNCTIONS.keys(), ...EXTREMES.keys()];

const OPERATORS = new Map<string, (left: Formula, right: Formula) => Formula>([
  ["+", (left, right) => (point) => left(point) + right(point)],
  ["-", (left, right) => (point) => left(point) - right(point)],
  ["*", (left, right) => (point) => left(point) * right(point)],
  ["/", (left, right) => (point) => left(point) / right(point)],
  ["^", (left, right) => (point) => left(point) ** right(point)],
]);

// jsep binds a sign tighter than any operator, which would read -x^2 as (-x)^2. So a power is parsed as part of its base.
jsep.removeAllLiterals();
jsep.hooks.add("gobble-token", function (env) {
  // Without this a number would skip the hook below.
  if (/[\d.]/.test(this.char)) env.node = this.gobbleNumericLiteral();
});
jsep.hooks.add("after-token", function (env) {
  this.gobbleSpaces();
  const sign = ["^", "**"].find((text) => this.expr.startsWith(text, this.index));
  if (!env.node || !sign) return;
  this.index += sign.length;
  const right = this.gobbleToken() || this.throwError(`Expected an exponent after ${sign}`);
  env.node = { type: "BinaryExpression", operator: "^", left: env.node, right };
});

function refuse(message: string): never {
  throw new InputError("invalid-request", message, ["expression"]);
}

const TOO_DEEP = `The expression is nested more than ${MAX_DEPTH} operations deep: simplify it, or bracket long sums`;

function compileCall(name: string, parts: Formula[]): Formula {
  const [apply, extreme] = [FUNCTIONS.get(name), EXTREMES.get(name)];
  const [first] = parts;
  if (apply) return parts.length === 1 ? (point) => apply(first(point)) : refuse(`${name} takes one argument`);
  if (!extreme) refuse(`${name.slice(0, 40)} is not a function. Use * to multiply, or ${FUNCTION_NAMES.join(", ")}`);
  if (parts.length < 2) refuse(`${name} takes two or more arguments`);
  return (point) => parts.reduce((value, part) => extreme(value, part(point)), extreme());
}

function compile(tree: jsep.Expression, names: readonly string[], depth: number): Formula {
  if (depth > MAX_DEPTH) refuse(TOO_DEEP);
  const child = (subtree: jsep.Expression): Formula => compile(subtree, names, depth + 1);
  const node = tree as jsep.CoreExpression;
  if (node.type === "Literal" && typeof node.value === "number") {
    const { value } = node;
    return () => value;
  }
  if (node.type === "Identifier") {
    const [index, constant] = [names.indexOf(node.name), CONSTANTS.get(node.name)];
    if (index >= 0) return (point) => point[index];
    if (constant) return () => constant;
    refuse(`The expression uses ${node.name.slice(0, 40)}, which is not among the variables: add it with its bounds`);
  }
  if (node.type === "UnaryExpression" && "+-".includes(node.operator)) {
    const argument = child(node.argument);
    return node.operator === "+" ? argument : (point) => -argument(point);
  }
  if (node.type === "BinaryExpression") {
    const combine = OPERATORS.get(node.operator) ?? refuse(`${node.operator} is not supported: use + - * / or ^`);
    return combine(child(node.left), child(node.right));
  }
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    return compileCall(node.callee.name as string, node.arguments.map(child));
  }
  return refuse("The expression must be one formula of numbers, variables and functions, joined by + - * / or ^");
}

/** Arithmetic text as a function of the variables, in the order of `names`. */
export function compileFormula(text: string, names: readonly string[]): Formula {
  let tree: jsep.Expression;
  try {
    tree = jsep(text);
  } catch (error) {
    const { message } = error as Error;
    refuse(error instanceof RangeError ? TOO_DEEP : `The expression cannot be read: ${message.slice(0, 200)}`);
  }
  return compile(tree, names, 0);
}
