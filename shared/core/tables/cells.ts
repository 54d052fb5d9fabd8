// What every reader of cells needs.
import { type Choice, InputError, pointerTo } from "../../errors.ts";

/** A row of cells, and the line of the file that it is on. */
export interface Row {
  line: number;
  cells: string[];
}

const SHOWN_CHARACTERS = 40;
const SHOWN_CELLS = 6;
const MAX_CHOICES = 100;
const PLACEHOLDER = /^(|[-–—.*?]+|n\.?\/?a\.?|nan|null|none|nil|missing|unch|<empty>|#.*)$/i;

/** Whether a cell is empty, or holds a sign for "no value" such as N/A. */
export function isBlank(cell: string | undefined): boolean {
  return cell === undefined || PLACEHOLDER.test(cell.trim());
}

/** Whether a row is a spreadsheet's summary of those above it. */
export function isTotal({ cells }: Row): boolean {
  return /^\W*(total|sum|average|mean)\b/i.test(cells.find((cell) => !isBlank(cell)) ?? "");
}

export const unreadable = (message: string): InputError => new InputError("unreadable-file", message);

export const tooManyCells = (line: number): InputError =>
  unreadable(`Line ${line} has more cells than the header. Put quotation marks round numbers that hold the delimiter`);

/** The file does not settle something; the message names the parameter that does. An answer may be just its value. */
export function ambiguous(message: string, parameter: string, answers: readonly (string | Choice)[] = []): InputError {
  const choices = answers
    .slice(0, MAX_CHOICES)
    .map((answer) => (typeof answer === "string" ? { label: answer, parameters: { [parameter]: answer } } : answer));
  const doubt = { pointer: pointerTo(parameter.split(".")), detail: message, parameter };
  return new InputError("ambiguous-file", message, [choices.length > 0 ? { ...doubt, choices } : doubt]);
}

/** Reads one of several files, and names it in any fault. */
export function inFile<Read>(name: string, read: () => Read): Read {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.code, `${name}: ${error.message}`, error.errors) : error;
  }
}

/** A cell as an error message shows it. */
export function quoted(cell: string): string {
  return `"${cell.trim().slice(0, SHOWN_CHARACTERS)}"`;
}

export function someOf(values: readonly string[]): string {
  const more = values.length > SHOWN_CELLS ? ` and ${values.length - SHOWN_CELLS} more` : "";
  return values.slice(0, SHOWN_CELLS).map(quoted).join(", ") + more;
}

/** A file repeats a few dates and names thousands of times, and each needs reading only once. */
export function memoized<Value>(read: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  let lastText: string | undefined;
  let lastValue: Value;
  return (text) => {
    // Comparing with the row before is cheaper than hashing.
    if (text === lastText) return lastValue;
    if (!known.has(text)) known.set(text, read(text));
    lastText = text;
    lastValue = known.get(text) as Value;
    return lastValue;
  };
}
