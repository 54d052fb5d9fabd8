// An expression is an immutable tree. All nodes have one shape, which keeps the code that walks them fast.

export interface Expression {
  /** An operator's sign, a function's name, or one of the leaves: "number", "name" and "parameter". */
  readonly op: string;
  readonly args: readonly Expression[];
  /** A number's value, or a parameter's index. */
  readonly value: number;
  readonly name: string;
}

const NO_ARGUMENTS: readonly Expression[] = [];

export function number(value: number): Expression {
  return { op: "number", args: NO_ARGUMENTS, value, name: "" };
}

/** A column, or a variable. */
export function named(name: string): Expression {
  return { op: "name", args: NO_ARGUMENTS, value: 0, name };
}

/** A number that is given when a program runs, and that it can be differentiated by. */
export function parameter(index: number): Expression {
  return { op: "parameter", args: NO_ARGUMENTS, value: index, name: "" };
}

export function call(op: string, ...args: Expression[]): Expression {
  // Text cannot tell a negated number from a negative one, so neither does a tree.
  if (op === "negate" && args[0].op === "number") return number(-args[0].value);
  return { op, args, value: 0, name: "" };
}

export function nodesOf(tree: Expression, nodes: Expression[] = []): Expression[] {
  nodes.push(tree);
  for (const argument of tree.args) nodesOf(argument, nodes);
  return nodes;
}

/** Each once, in the order in which they are written. */
export function namesIn(tree: Expression): string[] {
  return [...new Set(nodesOf(tree).flatMap(({ op, name }) => (op === "name" ? [name] : [])))];
}

/** The tree with each node that `change` gives another for replaced, whole. */
export function replaced(tree: Expression, change: (node: Expression) => Expression | undefined): Expression {
  return (
    change(tree) ?? (tree.args.length === 0 ? tree : call(tree.op, ...tree.args.map((part) => replaced(part, change))))
  );
}

export function withValues(tree: Expression, values: ReadonlyMap<string, Expression>): Expression {
  return replaced(tree, ({ op, name }) => (op === "name" ? values.get(name) : undefined));
}
