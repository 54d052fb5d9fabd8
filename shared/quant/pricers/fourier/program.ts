import { type Complex, operandsOf } from "../../../core/numerics/complex-expression.ts";

// In the order of Opcode in program.as.ts.
// biome-ignore format: one list
const OPCODES = [
  "end", "add", "sub", "mul", "mulAdd", "scale", "scaleAdd", "reciprocal", "sqrt", "exp", "expm1", "log1p", "real",
] as const;

export const INSTRUCTION_WORDS = 5;

interface Value {
  kind: (typeof OPCODES)[number] | "input";
  operands: Value[];
  /** Whether it depends on the first input. */
  varies: boolean;
  /** Whether it is one real number in all lanes. */
  scalar: boolean;
  uses: number;
  register?: number;
}

export interface Program {
  /** Instructions as [opcode, result, three operands]. The inputs are the first registers, in order. */
  code: number[][];
  /** Where each routine starts: the setup, which holds all that does not vary, and then one for each group. */
  routines: number[];
  /** The register of each formula of each group. */
  results: number[][];
  constants: { register: number; value: number }[];
  registers: number;
}

/**
 * Compiles groups of formulas for the kernel. Only the first input is complex and changes between runs, and only the
 * first two differ between lanes. Equal parts are computed once: every group may rely on the first having run, but on no other.
 */
export function compileProgram(inputs: readonly Complex[], groups: readonly (readonly Complex[])[]): Program {
  let registers = 0;
  const leaf = (varies: boolean, scalar: boolean): Value => {
    return { kind: "input", operands: [], varies, scalar, uses: 0, register: registers++ };
  };
  const values = new Map(inputs.map((input, position) => [input, leaf(position === 0, position > 1)]));
  const constants = new Map<number, Value>();
  const operations: Value[] = [];

  function lower(formula: Complex): Value {
    const known = values.get(formula);
    if (known) return known;
    const { term } = formula;
    if (term.kind === "variable") throw new Error(`${term.name} is not an input`);
    const value =
      term.kind === "constant" ? constant(term.value) : operation(term.kind, operandsOf(formula).map(lower));
    values.set(formula, value);
    return value;
  }

  function constant(number: number): Value {
    const value = constants.get(number) ?? leaf(false, true);
    constants.set(number, value);
    return value;
  }

  function operation(name: Value["kind"], given: Value[]): Value {
    const kind = name === "mul" && given.some((operand) => operand.scalar) ? "scale" : name;
    const operands = kind === "scale" && !given[1].scalar ? given.toReversed() : given;
    const twin = operations.find((other) => other.kind === kind && other.operands.every((x, i) => x === operands[i]));
    if (twin) return twin;
    for (const operand of operands) operand.uses++;
    const scalar = kind !== "sqrt" && kind !== "log1p" && operands.every((operand) => operand.scalar);
    const value: Value = { kind, operands, varies: operands.some((operand) => operand.varies), scalar, uses: 0 };
    operations.push(value);
    return value;
  }

  const roots = groups.map((group) => group.map(lower));
  for (const root of roots.flat()) root.uses++;
  for (const value of operations) fuseProduct(value);

  const code: number[][] = [];
  const routines: number[] = [];
  function emitRoutine(targets: readonly Value[], done: Set<Value>): Set<Value> {
    const emit = (value: Value): number => {
      if (value.kind !== "input" && !done.has(value)) {
        const [a, b = a, c = a] = value.operands.map(emit);
        value.register ??= registers++;
        code.push([OPCODES.indexOf(value.kind), value.register, a, b, c]);
        done.add(value);
      }
      return value.register as number;
    };
    routines.push(code.length);
    targets.forEach(emit);
    code.push([OPCODES.indexOf("end"), 0, 0, 0, 0]);
    return done;
  }

  const fixed = operations.filter((value) => !value.varies && value.uses > 0);
  const afterFirst = emitRoutine(roots[0], emitRoutine(fixed, new Set()));
  for (const group of roots.slice(1)) emitRoutine(group, new Set(afterFirst));

  return {
    code,
    routines,
    results: roots.map((group) => group.map((root) => root.register as number)),
    constants: [...constants].map(([value, { register }]) => ({ register: register as number, value })),
    registers,
  };
}

/** Folds a product into the sum that is its only use. */
function fuseProduct(sum: Value): void {
  if (sum.kind !== "add") return;
  const position = sum.operands.findIndex(
    ({ kind, uses, varies }) => (kind === "mul" || kind === "scale") && uses === 1 && varies === sum.varies,
  );
  if (position < 0) return;
  const product = sum.operands[position];
  sum.kind = product.kind === "mul" ? "mulAdd" : "scaleAdd";
  sum.operands = [...product.operands, sum.operands[1 - position]];
  product.uses = 0;
}
