// A program before it has addresses: a list of steps, each of which gives one value from earlier ones.
import { type Builder, INSTRUCTIONS, over, times } from "./instructions.ts";
import { FUNCTIONS, OPERATORS, type Operation } from "./language.ts";
import * as Op from "./opcodes.ts";
import type { Expression } from "./tree.ts";

/** Steps that are read rather than computed. `a` is a column's address, a number, or a parameter's index. */
export const COLUMN = -1;
export const CONSTANT = -2;
export const PARAMETER = -3;
export const NONE = -1;

const OPERATIONS = new Map<string, Operation>([...OPERATORS, ...FUNCTIONS]);
/** In float32, whole and half powers up to this one are multiplied out. */
const LARGEST_MULTIPLIED_POWER = 16;

export class Steps implements Builder {
  readonly opcodes: number[] = [];
  readonly a: number[] = [];
  readonly b: number[] = [];
  readonly c: number[] = [];
  /** Whether a value depends on a parameter. */
  private readonly varies: boolean[] = [];
  private readonly parameters: number[] = [];
  private readonly isExact: boolean;

  /** If `isExact`, every value is bit for bit what JavaScript gives. */
  constructor(isExact: boolean) {
    this.isExact = isExact;
  }

  /** `locate` gives the address of the column that holds a name or a rolling function. */
  add(tree: Expression, locate: (node: Expression) => number): number {
    const { op, value } = tree;
    if (op === "number") return this.constant(value);
    if (op === "parameter") {
      this.parameters[value] ??= this.push(PARAMETER, value, NONE, NONE, true);
      return this.parameters[value];
    }
    const operation = OPERATIONS.get(op);
    if (!operation) return this.push(COLUMN, locate(tree), NONE, NONE, false);
    return operation.build(
      this,
      tree.args.map((argument) => this.add(argument, locate)),
    );
  }

  constant(value: number): number {
    return this.push(CONSTANT, value, NONE, NONE, false);
  }

  known(value: number): number | undefined {
    return value === NONE ? 0 : this.opcodes[value] === CONSTANT ? this.a[value] : undefined;
  }

  emit(opcode: number, a: number, b = NONE, c = NONE): number {
    const [x, y] = [this.known(a), this.known(b)];
    if (x !== undefined && y !== undefined) {
      const z = this.known(c);
      if (z !== undefined) return this.constant(INSTRUCTIONS[opcode].apply(x, y, z));
    }
    if (opcode === Op.MULTIPLY && (x === 1 || y === 1)) return x === 1 ? b : a;
    if (opcode === Op.POWER && y !== undefined && this.isMultiplied(y)) return this.power(a, y);
    if (opcode === Op.SIGN && y === 0 && this.opcodes[a] === Op.SUBTRACT)
      return this.push(opcode, this.a[a], this.b[a], NONE, false);
    const { varies } = this;
    return this.push(opcode, a, b, c, varies[a] || (b !== NONE && varies[b]) || (c !== NONE && varies[c]));
  }

  /** Reverse accumulation: the derivative of a value by each parameter that it depends on, by the parameter's index. */
  gradient(output: number): (number | undefined)[] {
    const adjoints: (number | undefined)[] = new Array(output + 1).fill(undefined);
    adjoints[output] = this.constant(1);
    for (let result = output; result >= 0; result--) {
      const adjoint = adjoints[result];
      if (adjoint === undefined || this.opcodes[result] < 0) continue;
      const step = { result, a: this.a[result], b: this.b[result], c: this.c[result] };
      for (let position = 0; position < 3; position++) {
        const operand = position === 0 ? step.a : position === 1 ? step.b : step.c;
        if (operand === NONE || !this.varies[operand]) continue;
        const part = INSTRUCTIONS[this.opcodes[result]].adjoint?.(this, adjoint, step, position);
        const earlier = adjoints[operand];
        if (part !== undefined) adjoints[operand] = earlier === undefined ? part : this.emit(Op.ADD, earlier, part);
      }
    }
    return this.parameters.map((value) => (value <= output ? adjoints[value] : undefined));
  }

  /** A step of its own with this value. */
  copy(value: number): number {
    return this.push(Op.COPY, value, NONE, NONE, false);
  }

  private isMultiplied(power: number): boolean {
    if (this.isExact) return power === 1 || power === 2;
    return Number.isInteger(2 * power) && power !== 0 && Math.abs(power) <= LARGEST_MULTIPLIED_POWER;
  }

  private power(base: number, power: number): number {
    if (power < 0) return over(this, this.constant(1), this.power(base, -power));
    if (power === 1) return base;
    if (power === 0.5) return this.emit(Op.SQRT, base);
    if (power % 2 !== 0)
      return times(this, this.power(base, power % 1 || 1), this.power(base, power - (power % 1 || 1)));
    const half = this.power(base, power / 2);
    return times(this, half, half);
  }

  private push(opcode: number, a: number, b: number, c: number, varies: boolean): number {
    this.a.push(a);
    this.b.push(b);
    this.c.push(c);
    this.varies.push(varies);
    return this.opcodes.push(opcode) - 1;
  }
}

/** The value of a tree that names nothing, or else undefined. */
export function constantOf(tree: Expression): number | undefined {
  if (tree.op === "number") return tree.value;
  const steps = new Steps(true);
  return steps.known(steps.add(tree, () => 0));
}
