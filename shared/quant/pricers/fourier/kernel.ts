import { Complex } from "../../../core/numerics/complex-expression.ts";
import { loadKernel } from "../../../core/numerics/kernel.ts";
import { zeros } from "../../../core/numerics/linear-algebra.ts";
import type { FourierModel } from "../../models/parameters.ts";
import { compileProgram, INSTRUCTION_WORDS } from "./program.ts";

type Address = "CODE" | "LINKS" | "REGISTERS" | "LOG_MONEYNESS" | "TOTAL_VOLS" | "PER_VEGA" | "SUMS" | "TOLERANCES";
type Count = "CAPACITY" | "MAX_CHANNELS" | "MAX_REGISTERS" | "panels";

/** Documented in fourier.kernel.as.ts. */
interface Exports extends Record<Address | Count, WebAssembly.Global> {
  fill(register: number, value: number): void;
  run(routine: number): void;

  // biome-ignore format: as in the kernel
  integrate(
    count: number, channels: number, governing: number, alpha: number, logLevel: number, blackVariance: number,
    firstWidth: number,
  ): number;
  invert(count: number, alpha: number, logLevel: number, blackVariance: number, error: number, lastStep: number): void;
}

/** What the pricer needs of a model. */
export interface Cumulant
  extends Pick<FourierModel, "name" | "parameters" | "cumulant" | "envelope" | "hasMoment" | "spotVolatility"> {
  /** Further inputs, by which nothing is differentiated. In a vector they follow the parameters. */
  constants?: readonly string[];
}

interface Symbols {
  model: Cumulant;
  cumulant: Complex;
  parameters: Record<string, Complex>;
  z: Complex;
  t: Complex;
}

/** The formulas by which the channels after the first multiply the integrand. */
export type Multipliers = (symbols: Symbols) => Complex[];

export const LANES = 16;
const REGISTER_BYTES = 256;
/**
 * A normal term of this variance is added to every model, so that the integral ends even where the distribution has
 * an atom. It moves a price by at most 4e-11 of the forward, and that only with the strike on the atom.
 */
export const SMOOTHING_VARIANCE = 1e-20;

/** The Fourier kernel, loaded with one model and the multipliers of its further channels. */
export class FourierKernel {
  readonly model: Cumulant;
  /** The names of a vector's entries. */
  readonly inputs: readonly string[];
  readonly exports: Exports;
  readonly capacity: number;
  readonly logMoneyness: Float64Array;
  readonly totalVols: Float64Array;
  readonly perVega: Float64Array;
  readonly sums: Float64Array;
  readonly tolerances: Float64Array;
  private readonly registers: Float64Array;
  private readonly firstRegister: number;
  private readonly setupRoutine: number;
  private readonly cumulantRoutine: number;
  private readonly cumulantRegister: number;

  constructor(model: Cumulant, multipliersOf: Multipliers) {
    const { exports, doubles, memory } = loadKernel<Exports>("fourier");
    const [z, t] = [Complex.variable("z"), Complex.variable("t")];
    this.inputs = [...Object.keys(model.parameters), ...(model.constants ?? [])];
    const parameters = Object.fromEntries(this.inputs.map((name) => [name, Complex.variable(name)]));
    const smoothing = z.times(z.minus(1)).times(SMOOTHING_VARIANCE / 2);
    const cumulant = model.cumulant(parameters, z, t).plus(smoothing);
    const envelope = model.envelope?.(parameters, z, t).plus(smoothing) ?? cumulant;
    const multipliers = multipliersOf({ model, cumulant, parameters, z, t });
    const program = compileProgram([z, t, ...Object.values(parameters)], [[cumulant], [envelope], multipliers]);
    if (program.registers > exports.MAX_REGISTERS.value || multipliers.length >= exports.MAX_CHANNELS.value) {
      throw new Error(`The formulas of ${model.name} do not fit in the Fourier kernel`);
    }

    this.firstRegister = exports.REGISTERS.value;
    const register = (position: number): number => this.firstRegister + position * REGISTER_BYTES;
    const routines = program.routines.map((start) => exports.CODE.value + start * INSTRUCTION_WORDS * 4);
    const code = program.code.flatMap(([opcode, ...registers]) => [opcode, ...registers.map(register)]);
    new Int32Array(memory.buffer, exports.CODE.value).set(code);
    new Int32Array(memory.buffer, exports.LINKS.value).set([...routines, ...program.results.flat().map(register)]);
    for (const constant of program.constants) exports.fill(register(constant.register), constant.value);

    this.model = model;
    this.exports = exports;
    [this.setupRoutine, this.cumulantRoutine] = routines;
    this.cumulantRegister = program.results[0][0];
    this.capacity = exports.CAPACITY.value;
    this.registers = doubles(exports.REGISTERS, program.registers * 2 * LANES);
    this.logMoneyness = doubles(exports.LOG_MONEYNESS, this.capacity);
    this.totalVols = doubles(exports.TOTAL_VOLS, this.capacity);
    this.perVega = doubles(exports.PER_VEGA, this.capacity);
    this.sums = doubles(exports.SUMS, exports.MAX_CHANNELS.value * this.capacity);
    this.tolerances = doubles(exports.TOLERANCES, exports.MAX_CHANNELS.value);
  }

  setParameters(vector: readonly number[]): void {
    for (let i = 0; i < vector.length; i++) this.exports.fill(this.firstRegister + (2 + i) * REGISTER_BYTES, vector[i]);
  }

  /** Call after `setParameters`. */
  setYears(years: number): void {
    this.exports.fill(this.firstRegister + REGISTER_BYTES, years);
    this.exports.run(this.setupRoutine);
  }

  /** The cumulant at order 1/2 for each expiry, 16 at a time. Call between `setParameters` and `setYears`. */
  logLevels(slices: readonly { years: number }[]): number[] {
    const levels = zeros(slices.length);
    for (let first = 0; first < slices.length; first += LANES) {
      const count = Math.min(LANES, slices.length - first);
      this.exports.fill(this.firstRegister, 0.5);
      this.exports.fill(this.firstRegister + REGISTER_BYTES, 1);
      for (let lane = 0; lane < count; lane++) this.registers[2 * LANES + lane] = slices[first + lane].years;
      this.exports.run(this.setupRoutine);
      this.exports.run(this.cumulantRoutine);
      for (let lane = 0; lane < count; lane++)
        levels[first + lane] = this.registers[this.cumulantRegister * 2 * LANES + lane];
    }
    return levels;
  }

  /** The cumulant at 16 real orders, as a view that the next call overwrites. */
  cumulantsAt(orders: readonly number[]): Float64Array {
    this.registers.set(orders);
    this.registers.fill(0, LANES, 2 * LANES);
    this.exports.run(this.cumulantRoutine);
    const start = this.cumulantRegister * 2 * LANES;
    return this.registers.subarray(start, start + LANES);
  }
}
