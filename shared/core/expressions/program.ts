// Gives steps their addresses, and writes them where the interpreter reads them.
import { HOST_NANOSECONDS, INSTRUCTIONS } from "./instructions.ts";
import type { Machine, Scratch } from "./machine.ts";
import { EXP, INSTRUCTION_WORDS, IS_COLUMN, IS_SCALAR, STEP_BYTES } from "./opcodes.ts";
import { COLUMN, CONSTANT, NONE, PARAMETER, type Steps } from "./steps.ts";

/** To compile a step, and to start one on a range of rows. */
const STEP_NANOSECONDS = { compile: 110, start: 6 };
/** For a row of a result, which unlike a register leaves the first level of cache. */
const STORING_NANOSECONDS = 0.08;
const FOR_EVER = Number.MAX_SAFE_INTEGER;

/** It is valid until another is assembled in the same scratch memory. */
export class Program {
  private readonly machine: Machine;
  private readonly code: number;
  /** A parameter's address, by its index. */
  private readonly parameters: number[] = [];
  private instructions = 0;
  private nanosecondsPerRow = 0;

  /** Each of `values` is stored in the column of the same index. */
  constructor(machine: Machine, scratch: Scratch, steps: Steps, values: readonly number[], columns: readonly number[]) {
    const { opcodes, a, b, c } = steps;
    const operands: number[] = [];
    const stored = values.map((value, i) =>
      opcodes[value] < 0 || values.indexOf(value) < i ? steps.copy(value) : value,
    );
    const count = opcodes.length;

    const lastUse: number[] = new Array(count).fill(NONE);
    for (const value of stored) lastUse[value] = FOR_EVER;
    for (let step = count - 1; step >= 0; step--) {
      if (opcodes[step] < 0 || lastUse[step] === NONE) continue;
      if (lastUse[a[step]] === NONE) lastUse[a[step]] = step;
      if (b[step] !== NONE && lastUse[b[step]] === NONE) lastUse[b[step]] = step;
      if (c[step] !== NONE && lastUse[c[step]] === NONE) lastUse[c[step]] = step;
    }

    this.machine = machine;
    const codeBytes = Math.ceil((4 * INSTRUCTION_WORDS * count) / STEP_BYTES) * STEP_BYTES;
    this.code = scratch.reserve(codeBytes + count * STEP_BYTES);
    let registers = 0;
    const spare: number[] = [];
    const read = (value: number, step: number): number => {
      const operand = operands[value];
      if (lastUse[value] === step && opcodes[value] >= 0) spare.push(operand);
      if (lastUse[value] === step) lastUse[value] = NONE;
      return operand;
    };

    const { kernel, bytesPerNumber } = machine;
    for (let step = 0, word = this.code / 4; step < count; step++) {
      const opcode = opcodes[step];
      if (lastUse[step] === NONE) operands.push(0);
      else if (opcode === COLUMN) operands.push(a[step] + IS_COLUMN);
      else if (opcode < 0) {
        const address = this.code + codeBytes + step * STEP_BYTES;
        if (opcode === CONSTANT) kernel.setScalar(address, a[step]);
        if (opcode === PARAMETER) this.parameters[a[step]] = address;
        operands.push(address + IS_SCALAR);
      } else {
        const first = read(a[step], step);
        const second = b[step] === NONE ? first : read(b[step], step);
        const third = c[step] === NONE ? first : read(c[step], step);
        const isStored = lastUse[step] === FOR_EVER;
        operands.push(
          isStored ? columns[stored.indexOf(step)] + IS_COLUMN : (spare.pop() ?? machine.register(registers++)),
        );
        const { words } = machine;
        words[word] = opcode;
        words[word + 1] = operands[step];
        words[word + 2] = first;
        words[word + 3] = second;
        words[word + 4] = third;
        word += INSTRUCTION_WORDS;
        this.instructions++;
        if (isStored) this.nanosecondsPerRow += STORING_NANOSECONDS;
        const isOnHost = bytesPerNumber === 8 && opcode >= EXP;
        this.nanosecondsPerRow += isOnHost ? HOST_NANOSECONDS : (INSTRUCTIONS[opcode].nanoseconds * bytesPerNumber) / 4;
      }
    }
    machine.work += STEP_NANOSECONDS.compile * count;
  }

  run(from: number, to: number, parameters: readonly number[] = []): void {
    const { machine } = this;
    for (let index = 0; index < parameters.length; index++) {
      const address = this.parameters[index];
      if (address !== undefined) machine.kernel.setScalar(address, parameters[index]);
    }
    machine.kernel.run(this.code, this.instructions, from, to);
    machine.work += this.nanosecondsPerRow * (to - from) + STEP_NANOSECONDS.start * this.instructions;
  }
}
