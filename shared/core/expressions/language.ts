// The operators and functions that an expression may use, and the instructions that each becomes.
import { type Builder, HOST_OPCODES, normalDensity, oneLess, over, times } from "./instructions.ts";
import * as Op from "./opcodes.ts";

export interface Operation {
  /** Infinity is two or more. */
  arity: number;
  build(on: Builder, args: readonly number[]): number;
}

export const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
]);

const direct = (opcode: number, arity: number): Operation => ({
  arity,
  build: (on, args) => on.emit(opcode, args[0], args[1], args[2]),
});
const binary = (build: (on: Builder, a: number, b: number) => number): Operation => ({
  arity: 2,
  build: (on, [a, b]) => build(on, a, b),
});
const chained = (opcode: number): Operation => ({
  arity: Infinity,
  build: (on, args) => args.reduce((a, b) => on.emit(opcode, a, b)),
});
const isZero = (on: Builder, a: number): number => on.emit(Op.EQUAL, a, on.constant(0));

/** The undiscounted call of Black, "The pricing of commodity contracts" (1976). `deviation` is vol × √time. */
function black(on: Builder, [forward, strike, deviation]: readonly number[]): number {
  const moneyness = over(on, on.emit(Op.LOG, over(on, forward, strike)), deviation);
  const half = times(on, deviation, on.constant(0.5));
  const leg = (amount: number, sign: number): number =>
    times(on, amount, on.emit(Op.NORMAL_CDF, on.emit(sign, moneyness, half)));
  const price = on.emit(Op.SUBTRACT, leg(forward, Op.ADD), leg(strike, Op.SUBTRACT));
  // The root is 0 at no deviation, and makes a negative one undefined.
  const intrinsic = on.emit(
    Op.ADD,
    on.emit(Op.MAX, on.emit(Op.SUBTRACT, forward, strike), on.constant(0)),
    on.emit(Op.SQRT, deviation),
  );
  return on.emit(Op.CHOOSE, on.emit(Op.LESS, on.constant(0), deviation), price, intrinsic);
}

/** With how tightly each binds. */
export const OPERATORS = new Map<string, Operation & { precedence: number }>([
  ["?:", { precedence: 0, ...direct(Op.CHOOSE, 3) }],
  ["||", { precedence: 1, ...binary((on, a, b) => oneLess(on, times(on, isZero(on, a), isZero(on, b)))) }],
  ["&&", { precedence: 2, ...binary((on, a, b) => isZero(on, on.emit(Op.ADD, isZero(on, a), isZero(on, b)))) }],
  ["==", { precedence: 3, ...direct(Op.EQUAL, 2) }],
  ["!=", { precedence: 3, ...binary((on, a, b) => oneLess(on, on.emit(Op.EQUAL, a, b))) }],
  ["<", { precedence: 4, ...direct(Op.LESS, 2) }],
  [">", { precedence: 4, ...binary((on, a, b) => on.emit(Op.LESS, b, a)) }],
  ["<=", { precedence: 4, ...binary((on, a, b) => oneLess(on, on.emit(Op.LESS, b, a))) }],
  [">=", { precedence: 4, ...binary((on, a, b) => oneLess(on, on.emit(Op.LESS, a, b))) }],
  ["+", { precedence: 5, ...direct(Op.ADD, 2) }],
  ["-", { precedence: 5, ...direct(Op.SUBTRACT, 2) }],
  ["*", { precedence: 6, ...direct(Op.MULTIPLY, 2) }],
  ["/", { precedence: 6, ...direct(Op.DIVIDE, 2) }],
  ["negate", { precedence: 7, ...direct(Op.NEGATE, 1) }],
  ["^", { precedence: 8, ...direct(Op.POWER, 2) }],
]);

const ONE_ARGUMENT = {
  abs: Op.ABS,
  cos: Op.COS,
  exp: Op.EXP,
  floor: Op.FLOOR,
  log: Op.LOG,
  ncdf: Op.NORMAL_CDF,
  sin: Op.SIN,
  sqrt: Op.SQRT,
  tanh: Op.TANH,
  ...HOST_OPCODES,
};

export const FUNCTIONS = new Map<string, Operation>([
  ...Object.entries(ONE_ARGUMENT).map(([name, opcode]) => [name, direct(opcode, 1)] as const),
  ["sign", { arity: 1, build: (on, [x]) => on.emit(Op.SIGN, x, on.constant(0)) }],
  ["npdf", { arity: 1, build: (on, [x]) => normalDensity(on, x) }],
  ["min", chained(Op.MIN)],
  ["max", chained(Op.MAX)],
  ["black", { arity: 3, build: black }],
]);

/** A function of a series and a window, which ends at the row. */
export interface Rolling {
  shortest: number;
  /** How many rows before a row must exist for it to have a value. */
  warmUp(window: number): number;
  /** How many rows before a row can change its value. */
  memory(window: number): number;
}

const lastRows: Rolling = { shortest: 1, warmUp: (window) => window - 1, memory: (window) => window - 1 };
/** An exponential mean gives all the rows before this many windows a weight of e⁻³⁶, which a double cannot hold. */
const EXPONENTIAL_WINDOWS = 18;

export const ROLLING = new Map<string, Rolling>([
  ["lag", { shortest: 0, warmUp: (rows) => rows, memory: (rows) => rows }],
  ["sma", lastRows],
  ["ema", { ...lastRows, memory: (window) => EXPONENTIAL_WINDOWS * (window + 1) }],
  ["std", { ...lastRows, shortest: 2 }],
  ["lowest", lastRows],
  ["highest", lastRows],
]);
