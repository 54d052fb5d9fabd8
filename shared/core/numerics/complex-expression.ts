import type { ComplexArithmetic } from "./complex-number.ts";

export type Operation = "add" | "sub" | "mul" | "reciprocal" | "sqrt" | "exp" | "expm1" | "log1p" | "real";

export type Term =
  { kind: "constant"; value: number } | { kind: "variable"; name: string } | { kind: Operation; operands: Complex[] };

/** A formula over complex numbers. It is recorded, not computed, so that it can be differentiated and vectorised. */
export class Complex implements ComplexArithmetic<Complex> {
  readonly term: Term;

  private constructor(term: Term) {
    this.term = term;
  }

  static of(value: Complex | number): Complex {
    return typeof value === "number" ? new Complex({ kind: "constant", value }) : value;
  }

  static variable(name: string): Complex {
    return new Complex({ kind: "variable", name });
  }

  private apply(kind: Operation, ...others: Complex[]): Complex {
    return new Complex({ kind, operands: [this, ...others] });
  }

  private is(value: number): boolean {
    return this.term.kind === "constant" && this.term.value === value;
  }

  plus(other: Complex | number): Complex {
    return this.is(0) ? Complex.of(other) : this.apply("add", Complex.of(other));
  }

  minus(other: Complex | number): Complex {
    return this.apply("sub", Complex.of(other));
  }

  times(other: Complex | number): Complex {
    const factor = Complex.of(other);
    return this.is(1) ? factor : factor.is(1) ? this : this.apply("mul", factor);
  }

  over(other: Complex): Complex {
    return this.times(other.apply("reciprocal"));
  }

  squared(): Complex {
    return this.times(this);
  }

  /** The principal root. */
  sqrt(): Complex {
    return this.apply("sqrt");
  }

  exp(): Complex {
    return this.apply("exp");
  }

  /** exp(x) − 1, accurate for small x. */
  expm1(): Complex {
    return this.apply("expm1");
  }

  /** The principal log(1 + x), accurate for small x. */
  log1p(): Complex {
    return this.apply("log1p");
  }

  /** The real part. It has no complex derivative. */
  real(): Complex {
    return this.apply("real");
  }
}

export function operandsOf({ term }: Complex): Complex[] {
  return "operands" in term ? term.operands : [];
}

/** The parts of a formula, each after its operands. */
function inOrder(node: Complex, seen = new Set<Complex>()): Set<Complex> {
  if (seen.has(node)) return seen;
  for (const operand of operandsOf(node)) inOrder(operand, seen);
  return seen.add(node);
}

/** The derivatives of `output` with respect to each of `inputs`, by reverse accumulation. */
export function gradient(output: Complex, inputs: readonly Complex[]): Complex[] {
  const nodes = [...inOrder(output)];
  const varying = new Set(inputs);
  for (const node of nodes) if (operandsOf(node).some((operand) => varying.has(operand))) varying.add(node);

  const adjoints = new Map([[output, Complex.of(1)]]);
  const adjointOf = (node: Complex): Complex => adjoints.get(node) ?? Complex.of(0);
  const add = (node: Complex, amount: Complex): unknown => adjoints.set(node, adjointOf(node).plus(amount));
  const subtract = (node: Complex, amount: Complex): unknown => adjoints.set(node, adjointOf(node).minus(amount));

  for (const node of nodes.reverse().filter((node) => varying.has(node))) {
    const [a, b] = operandsOf(node);
    const adjoint = adjointOf(node);
    switch (node.term.kind) {
      case "add":
        add(a, adjoint);
        add(b, adjoint);
        break;
      case "sub":
        add(a, adjoint);
        subtract(b, adjoint);
        break;
      case "mul":
        add(a, adjoint.times(b));
        add(b, adjoint.times(a));
        break;
      case "reciprocal":
        subtract(a, adjoint.times(node).times(node));
        break;
      case "sqrt":
        add(a, adjoint.over(node).times(0.5));
        break;
      case "exp":
        add(a, adjoint.times(node));
        break;
      case "expm1":
        add(a, adjoint.times(node.plus(1)));
        break;
      case "log1p":
        add(a, adjoint.over(a.plus(1)));
        break;
      case "real":
        throw new Error("A real part cannot be differentiated");
    }
  }
  return inputs.map(adjointOf);
}
