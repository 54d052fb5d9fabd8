// One instance of the engine's kernel: its memory, which is handed out as columns, and a count of the work done in it.
import { loadKernel } from "../numerics/kernel.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { BLOCK_BYTES, STEP_BYTES } from "./opcodes.ts";

export type Precision = "float32" | "float64";
export type Floats = Float32Array | Float64Array;

/** Every argument is a number, and the kernel's source says what each means. */
type Exports = Record<
  | "start"
  | "run"
  | "setScalar"
  | "windows"
  | "exponentialMean"
  | "runningSums"
  | "meanOfSums"
  | "dot"
  | "gram"
  | "multiply"
  | "blend"
  | "whiten",
  (...args: number[]) => number
>;

const PAGE_BYTES = 65_536;
/** Each growth of the memory may start a garbage collection, and pages that are never touched cost nothing. */
const FIRST_COLUMNS = 16;
const LARGEST_GROWTH = 2 ** 27;

export class Machine {
  readonly kernel: Exports;
  readonly bytesPerNumber: number;
  /** The most rows of a column. */
  readonly capacity: number;
  /** An estimate of the nanoseconds spent, which is the same on every machine. */
  work = 0;
  /** Views of all the memory. They are replaced when it grows. */
  numbers!: Floats;
  words!: Uint32Array;
  doubles!: Float64Array;
  private readonly memory: WebAssembly.Memory;
  private readonly registers: number[] = [];
  private free: number;

  constructor(precision: Precision, capacity: number) {
    const { exports, memory } = loadKernel<Exports>("expressions", {
      "interpreter.as": { onHost: this.onHost.bind(this) },
    });
    this.kernel = exports;
    this.memory = memory;
    this.capacity = capacity;
    this.bytesPerNumber = precision === "float32" ? 4 : 8;
    this.free = exports.start(this.bytesPerNumber);
    this.grow(FIRST_COLUMNS * (capacity * this.bytesPerNumber + BLOCK_BYTES));
  }

  /** The address of as many bytes, with room for a loop to overrun them. */
  allocate(bytes: number): number {
    const address = Math.ceil(this.free / STEP_BYTES) * STEP_BYTES;
    this.free = address + bytes + STEP_BYTES;
    const lacking = this.free - this.words.byteLength;
    if (lacking > 0) this.grow(Math.max(lacking, Math.min(this.words.byteLength, LARGEST_GROWTH)));
    return address;
  }

  /** A column is its address. */
  newColumn(): number {
    return this.allocate(this.capacity * this.bytesPerNumber);
  }

  /** The address of a block of rows that holds a value between two instructions. All programs share them. */
  register(index: number): number {
    this.registers[index] ??= this.allocate(BLOCK_BYTES);
    return this.registers[index];
  }

  /** Valid until more is allocated. */
  view(column: number): Floats {
    const first = column / this.bytesPerNumber;
    return this.numbers.subarray(first, first + this.capacity);
  }

  private grow(bytes: number): void {
    this.memory.grow(Math.ceil(bytes / PAGE_BYTES));
    const { buffer } = this.memory;
    this.words = new Uint32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.numbers = this.bytesPerNumber === 4 ? new Float32Array(buffer) : this.doubles;
  }

  private onHost(
    opcode: number,
    result: number,
    a: number,
    aStep: number,
    b: number,
    bStep: number,
    rows: number,
  ): void {
    const { numbers, bytesPerNumber } = this;
    const { apply } = INSTRUCTIONS[opcode];
    const shift = bytesPerNumber === 4 ? 2 : 3;
    const [to, x, y] = [result >>> shift, a >>> shift, b >>> shift];
    for (let row = 0; row < rows; row++)
      numbers[to + row] = apply(numbers[x + row * aStep], numbers[y + row * bStep], 0);
  }
}

/** Memory that is used again and again, and grows to the most that is asked of it. */
export class Scratch {
  private readonly machine: Machine;
  private address = 0;
  private bytes = 0;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  reserve(bytes: number): number {
    if (bytes > this.bytes) {
      this.bytes = 2 * bytes;
      this.address = this.machine.allocate(this.bytes);
    }
    return this.address;
  }
}

/** Columns that are used again and again, by their index. */
export class ColumnPool {
  private readonly machine: Machine;
  private readonly columns: number[] = [];

  constructor(machine: Machine) {
    this.machine = machine;
  }

  at(index: number): number {
    this.columns[index] ??= this.machine.newColumn();
    return this.columns[index];
  }
}
