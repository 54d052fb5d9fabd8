import { ambiguous, quoted, type Reading } from "./reading.ts";

/** Undefined for an empty cell or a placeholder, NaN for other text. A percentage is divided by 100. */
export type NumberReader = (cell: string | undefined) => number | undefined;

const PLACEHOLDER = /^(|[-–—.*?]+|n\.?\/?a\.?|nan|null|none|nil|missing|unch|#.*)$/i;
const DECORATION = /[\s'’$€£¥₹\ufffd]|^[A-Z]{3}|[A-Z]{3}$/g;
const WITH_POINT = /^[+-]?(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?(e[+-]?\d+)?$/i;
const PLAINLY_POINT = /\.(\d{1,2}|\d{4,})(e[+-]?\d+)?$|^[+-]?(0|\d{4,})?\.|,\d{3}[.,]/i;
/** Longer than any number, and short enough that no pattern can take long. */
const MAX_LENGTH = 64;

const swapMarks = (text: string): string => text.replace(/[.,]/g, (mark) => (mark === "," ? "." : ","));
const bare = (cell: string): string =>
  cell
    .slice(0, MAX_LENGTH)
    .normalize("NFKC")
    .replace(DECORATION, "")
    .replace("−", "-")
    .replace(/^="(.*)"$/, "$1");

export function isBlank(cell: string | undefined): boolean {
  return cell === undefined || PLACEHOLDER.test(cell.trim());
}

const [ZERO, POINT, COMMA] = [..."0.,"].map((character) => character.charCodeAt(0));

/** Most cells are a few digits and a mark, which this reads exactly and several times faster than `Number`. NaN for others. */
function plainDecimal(cell: string, mark: number): number {
  let digits = 0;
  let divisor = 0;
  for (let at = 0; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= ZERO && code < ZERO + 10) {
      digits = 10 * digits + code - ZERO;
      divisor *= 10;
    } else if (code === mark && divisor === 0 && at > 0) divisor = 1;
    else return Number.NaN;
  }
  return cell.length <= 15 ? digits / (divisor || 1) : Number.NaN;
}

function reader(hasComma: boolean): NumberReader {
  return (cell) => {
    if (!cell) return undefined;
    const simple = plainDecimal(cell, hasComma ? COMMA : POINT);
    if (simple >= 0) return simple;
    const plain = hasComma ? Number.NaN : Number(cell);
    if (Number.isFinite(plain) && (plain !== 0 || cell.includes("0"))) return plain;
    if (isBlank(cell)) return undefined;
    const text = hasComma ? swapMarks(bare(cell)) : bare(cell);
    const digits = text.replace(/%$/, "");
    if (!WITH_POINT.test(digits) || !/\d/.test(digits)) return Number.NaN;
    const value = Number(digits.replaceAll(",", "")) / (digits === text ? 1 : 100);
    return Number.isFinite(value) ? value : Number.NaN;
  };
}

const READERS = { point: reader(false), comma: reader(true) };

/** Whether a cell is a number in either convention. */
export function isNumber(cell: string): boolean {
  return Object.values(READERS).some((read) => Number.isFinite(read(cell)));
}

/** The reader for the decimal mark that samples of the file's numbers show. Vols never have a thousands mark. */
export function numberReader(
  sample: readonly string[],
  vols: readonly string[],
  delimiter: string,
  reading: Reading,
): NumberReader {
  if (reading.options.decimal) return READERS[reading.options.decimal];
  const cells = sample.filter((cell) => /[.,]/.test(cell)).map((cell) => bare(cell).replace(/%$/, ""));
  const shows = (cell: string): boolean => PLAINLY_POINT.test(cell) && WITH_POINT.test(cell);
  const points = cells.filter(shows).length + vols.filter((cell) => cell.includes(".")).length;
  const commas =
    cells.filter((cell) => shows(swapMarks(cell))).length + vols.filter((cell) => cell.includes(",")).length;
  if (commas > points) {
    reading.note("Numbers have decimal commas.");
    return READERS.comma;
  }
  const doubtful = points === 0 && cells.find((cell) => /\d/.test(cell) && (delimiter === ";" || cell.includes(",")));
  if (!doubtful) return READERS.point;
  const message = `${quoted(doubtful)} may have a decimal mark or a thousands mark: set decimal to point or comma`;
  throw ambiguous(message, "decimal");
}
