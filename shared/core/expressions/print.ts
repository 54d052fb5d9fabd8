import { OPERATORS } from "./language.ts";
import type { Expression } from "./tree.ts";

const ATOM = 9;
const SIGNED = OPERATORS.get("negate")?.precedence as number;

function precedenceOf({ op, value }: Expression): number {
  if (op === "number") return value < 0 || Object.is(value, -0) ? SIGNED : ATOM;
  return OPERATORS.get(op)?.precedence ?? ATOM;
}

function numberText(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value).replace("Infinity", "1e999");
}

function nameText(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && name !== "this" ? name : `column("${name.replaceAll(/["\\]/g, "\\$&")}")`;
}

/** Text that parses back to the same tree, with no more brackets than that needs. */
export function printExpression(tree: Expression): string {
  const { op, args } = tree;
  if (op === "number") return numberText(tree.value);
  if (op === "name") return nameText(tree.name);
  const own = precedenceOf(tree);
  const part = (index: number, least: number): string =>
    precedenceOf(args[index]) < least ? `(${printExpression(args[index])})` : printExpression(args[index]);
  if (own === ATOM) return `${op}(${args.map(printExpression).join(", ")})`;
  if (op === "?:") return `${part(0, 1)} ? ${part(1, 1)} : ${part(2, 1)}`;
  if (op === "negate") return `-${part(0, own + 1)}`;
  if (op === "^") return `${part(0, ATOM)}^${part(1, SIGNED)}`;
  return `${part(0, own)} ${op} ${part(1, own + 1)}`;
}
