// A book's payoffs as one graph of whole-row operations. What several trades ask for is worked out once.
import { cached } from "../../../core/numerics/lists.ts";
import { InputError } from "../../../errors.ts";
import type { Amount, Operand } from "../../products/payoff.ts";
import type { Row } from "./workspace.ts";

/** It bounds a worker's memory, and lets two nodes' numbers make one exact key. */
const MAX_NODES = 2 ** 21;

/** Each operation on plain numbers. Those that have none are never given only numbers. */
const ARITHMETIC = {
  plus: (a: number, b: number) => a + b,
  minus: (a: number, b: number) => a - b,
  times: (a: number, b: number) => a * b,
  over: (a: number, b: number) => a / b,
  max: Math.max,
  min: Math.min,
  atLeast: (a: number, b: number) => Number(a >= b),
  atMost: (a: number, b: number) => Number(a <= b),
  complement: (a: number) => 1 - a,
  exp: Math.exp,
  expTimes: (a: number, b: number) => Math.exp(a) * b,
  log: Math.log,
  sqrt: Math.sqrt,
};
type Arithmetic = keyof typeof ARITHMETIC;

/** The second operand that changes nothing. */
const IDENTITIES: Partial<Record<Arithmetic, number>> = {
  plus: 0,
  minus: 0,
  times: 1,
  over: 1,
  max: -Infinity,
  min: Infinity,
};
const COMMUTES: readonly Arithmetic[] = ["plus", "times", "max", "min"];

/** A number, a number that each scenario sets, a row of the simulation, or a member of `Operation` in tape.as.ts. */
export type Kind = "literal" | "variable" | "input" | Arithmetic | "black" | "survive" | "reach" | "sum" | "dot";

const NO_OPERANDS: readonly Node[] = [];

export class Node implements Amount {
  readonly graph: Graph;
  /** Its operands have lower ones. */
  readonly id: number;
  readonly kind: Kind;
  readonly operands: readonly Node[];
  /** A literal's number, a variable's position, or an input's address. */
  readonly value: number;

  constructor(graph: Graph, kind: Kind, operands: readonly Node[], value: number) {
    this.graph = graph;
    this.kind = kind;
    this.operands = operands;
    this.value = value;
    this.id = graph.nodes.push(this) - 1;
    if (this.id < MAX_NODES) return;
    const advice = "split it, or watch fewer baskets all the time";
    throw new InputError("too-large", `The book's payoffs need over ${MAX_NODES} operations a path: ${advice}`, [
      "instruments",
    ]);
  }

  plus(other: Operand): Node {
    return this.graph.apply("plus", this, other);
  }
  minus(other: Operand): Node {
    return this.graph.apply("minus", this, other);
  }
  times(other: Operand): Node {
    return this.graph.apply("times", this, other);
  }
  over(other: Operand): Node {
    return this.graph.apply("over", this, other);
  }
  max(other: Operand): Node {
    return this.graph.apply("max", this, other);
  }
  min(other: Operand): Node {
    return this.graph.apply("min", this, other);
  }
  atLeast(other: Operand): Node {
    return this.graph.apply("atLeast", this, other);
  }
  atMost(other: Operand): Node {
    return this.graph.apply("atMost", this, other);
  }
  complement(): Node {
    return this.kind === "complement" ? this.operands[0] : this.graph.apply("complement", this);
  }
  exp(): Node {
    return this.graph.apply("exp", this);
  }
  /** In one pass, as every spot needs. */
  expTimes(other: Operand): Node {
    return this.graph.apply("expTimes", this, other);
  }
  log(): Node {
    return this.graph.apply("log", this);
  }
  sqrt(): Node {
    return this.graph.apply("sqrt", this);
  }
}

const isNumber = ({ kind }: Node): boolean => kind === "literal" || kind === "variable";

export class Graph {
  readonly nodes: Node[] = [];
  private readonly known = new Map<Kind, Map<number, Node>>();

  literal(value: number): Node {
    return this.shared("literal", value, NO_OPERANDS, value);
  }

  variable(position: number): Node {
    return this.shared("variable", position, NO_OPERANDS, position);
  }

  input(row: Row): Node {
    return this.shared("input", row, NO_OPERANDS, row);
  }

  apply(kind: Arithmetic, a: Node, other?: Operand): Node {
    const b = other === undefined ? a : this.nodeOf(other);
    if (a.kind === "literal" && b.kind === "literal") return this.literal(ARITHMETIC[kind](a.value, b.value));
    // The kernel is fastest with the number second.
    const swaps = (a.kind === "literal" || (isNumber(a) && !isNumber(b))) && COMMUTES.includes(kind);
    if (swaps) return this.apply(kind, b, a);
    if (b.kind === "literal" && b.value === IDENTITIES[kind]) return a;
    return this.shared(kind, a.id * MAX_NODES + b.id, other === undefined ? [a] : [a, b]);
  }

  /** The operands are the arguments of the kernel's function of that name, after `out`. */
  call(kind: "black" | "survive" | "reach", ...operands: Operand[]): Node {
    const nodes = operands.map((operand) => this.nodeOf(operand));
    return new Node(this, kind, nodes, 0);
  }

  /** The total over the paths of an amount, or of its product with another. */
  total(amount: Amount, other?: Amount): Node {
    const [a, b] = [this.nodeOf(amount), other && this.nodeOf(other)];
    return b ? this.shared("dot", a.id * MAX_NODES + b.id, [a, b]) : this.shared("sum", a.id, [a]);
  }

  private nodeOf(operand: Operand): Node {
    return typeof operand === "number" ? this.literal(operand) : (operand as Node);
  }

  private shared(kind: Kind, key: number, operands: readonly Node[], value = 0): Node {
    const ofKind = cached(this.known, kind, () => new Map<number, Node>());
    return cached(ofKind, key, () => new Node(this, kind, operands, value));
  }
}
