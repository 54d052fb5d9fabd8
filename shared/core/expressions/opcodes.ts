// The instructions of the interpreter. TypeScript and AssemblyScript both read this file.

export const COPY = 0;
export const ADD = 1;
export const SUBTRACT = 2;
export const MULTIPLY = 3;
export const DIVIDE = 4;
export const NEGATE = 5;
export const ABS = 6;
export const SQRT = 7;
/** Of the difference of two operands, since that is how rules use it. */
export const SIGN = 8;
export const FLOOR = 9;
export const MIN = 10;
export const MAX = 11;
export const LESS = 12;
export const EQUAL = 13;
export const CHOOSE = 14;
/** From here on an instruction has vector code in float32 only. In float64 the host's own function runs. */
export const EXP = 15;
export const LOG = 16;
export const SIN = 17;
export const COS = 18;
export const TANH = 19;
export const NORMAL_CDF = 20;
export const POWER = 21;
/** From here on the host runs it in either precision. */
export const FIRST_ON_HOST = 22;

/** An instruction is its opcode and four operands, of which the first is the result. */
export const INSTRUCTION_WORDS = 5;
/** An operand is an address. With neither of these bits it is a register, which holds one block of rows. */
export const IS_COLUMN = 1;
export const IS_SCALAR = 2;
/** Some twenty registers and columns of this size fit the first level of cache. */
export const BLOCK_BYTES = 2048;
/** A loop's step: four vectors. A scalar is repeated to this width, and a column may be overrun by as much. */
export const STEP_BYTES = 64;

export const WINDOW_MEAN = 0;
export const WINDOW_DEVIATION = 1;
export const WINDOW_LOWEST = 2;
export const WINDOW_HIGHEST = 3;
