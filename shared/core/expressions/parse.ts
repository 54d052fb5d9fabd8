// Text becomes a tree over a fixed table of operations. No text is ever run.
import jsep from "jsep";
import { InputError } from "../../errors.ts";
import { CONSTANTS, FUNCTIONS, OPERATORS, ROLLING } from "./language.ts";
import { call, type Expression, named, number } from "./tree.ts";

/** The names that an expression may use. */
export interface Vocabulary {
  has(name: string): boolean;
  /** Ends the sentence "The expression uses NAME, which …". */
  otherwise: string;
  /** Whether there are rows for a rolling function to look back over. */
  hasRows: boolean;
}

/** For text that was printed from a tree. */
export const ANY_NAME: Vocabulary = { has: () => true, otherwise: "", hasRows: true };

const MAX_DEPTH = 1000;
const TOO_DEEP = `The expression is nested more than ${MAX_DEPTH} operations deep: simplify it, or bracket long sums`;
const ARGUMENTS = ["", "one argument", "two arguments", "three arguments"];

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

function nameOf(name: string, { has, otherwise }: Vocabulary): Expression {
  return has(name) ? named(name) : refuse(`The expression uses ${name.slice(0, 40)}, which ${otherwise}`);
}

function callOf(name: string, args: Expression[], { hasRows }: Vocabulary): Expression {
  const arity = FUNCTIONS.get(name)?.arity ?? (hasRows && ROLLING.has(name) ? 2 : undefined);
  if (!arity) {
    const names = [...FUNCTIONS.keys(), ...(hasRows ? ROLLING.keys() : [])].sort();
    refuse(`${name.slice(0, 40)} is not a function here. Use * to multiply, or ${names.join(", ")}`);
  }
  if (arity === Infinity ? args.length < 2 : args.length !== arity) {
    refuse(`${name} takes ${ARGUMENTS[arity] ?? "two or more arguments"}`);
  }
  return call(name, ...args);
}

function convert(tree: jsep.Expression, vocabulary: Vocabulary, depth: number): Expression {
  if (depth > MAX_DEPTH) refuse(TOO_DEEP);
  const child = (subtree: jsep.Expression): Expression => convert(subtree, vocabulary, depth + 1);
  const node = tree as jsep.CoreExpression;
  if (node.type === "Literal" && typeof node.value === "number" && !Number.isNaN(node.value)) return number(node.value);
  if (node.type === "Identifier") {
    const constant = CONSTANTS.get(node.name);
    return constant && !vocabulary.has(node.name) ? number(constant) : nameOf(node.name, vocabulary);
  }
  if (node.type === "UnaryExpression" && "+-".includes(node.operator)) {
    return node.operator === "+" ? child(node.argument) : call("negate", child(node.argument));
  }
  if (node.type === "BinaryExpression") {
    if (!OPERATORS.has(node.operator))
      refuse(`${node.operator} is not supported: use + - * / ^, a comparison, && or ||`);
    return call(node.operator, child(node.left), child(node.right));
  }
  if (node.type === "ConditionalExpression")
    return call("?:", ...[node.test, node.consequent, node.alternate].map(child));
  if (node.type === "CallExpression" && node.callee.type === "Identifier") {
    const [name, [first, ...rest]] = [node.callee.name as string, node.arguments];
    if (name === "column" && typeof first?.value === "string" && rest.length === 0)
      return nameOf(first.value, vocabulary);
    return callOf(name, node.arguments.map(child), vocabulary);
  }
  return refuse("The expression must be one formula of numbers, names and functions, joined by operators");
}

export function parseExpression(text: string, vocabulary: Vocabulary): Expression {
  let tree: jsep.Expression;
  try {
    tree = jsep(text);
  } catch (error) {
    const { message } = error as Error;
    refuse(error instanceof RangeError ? TOO_DEEP : `The expression cannot be read: ${message.slice(0, 200)}`);
  }
  return convert(tree, vocabulary, 0);
}
