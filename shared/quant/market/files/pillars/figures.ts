// Reads each figure of a planned table into an entry, so that underlyings, days and tenors are told apart as in any file.
import { cached, sampleOf } from "../../../../core/numerics/lists.ts";
import {
  ambiguous,
  isBlank,
  isTotal,
  memoized,
  quoted,
  type Row,
  tooManyCells,
  unreadable,
} from "../../../../core/tables/cells.ts";
import { decimalMarkOf, isNumber, NUMBER_READERS } from "../../../../core/tables/numbers.ts";
import type { Table } from "../../../../core/tables/table.ts";
import { InputError } from "../../../../errors.ts";
import type { FileSource } from "../../market.ts";
import { readTenor } from "../../tenors.ts";
import type { Entry } from "../entries.ts";
import { isExpiryLabel } from "../expiry-label.ts";
import type { Layout } from "../layout.ts";
import { headingOf } from "../meanings.ts";
import type { Reading } from "../reading.ts";
import { distinct } from "../selection.ts";
import { readTitles, type Titles } from "../titles.ts";
import { numberReader } from "./bare-numbers.ts";
import { pairIn } from "./currencies.ts";
import { layoutOf, sourceOf } from "./figure-columns.ts";
import { holdsFigures, joined, type Label, type Part, type Point, readLabel, sidesOf } from "./labels.ts";
import type { Plan } from "./plan.ts";

/** The figures at one point of one smile, as the file has them. */
export interface Figure extends Partial<Record<Part, number>> {
  label: Label;
  point: Point;
  /** A cell with a percent sign has been divided already. */
  isScaled: boolean;
}

export interface Figures {
  table: Table;
  layout: Layout;
  entries: Entry[];
  figureOf: Map<Entry, Figure>;
  titles: Titles;
  /** The size of the largest that has no percent sign. */
  largest: Record<"strike" | "forward", number>;
  source: Pick<FileSource, "layout" | "columns">;
  /** Each row is of one underlying, and takes nothing from a heading or a merged cell. */
  rowsStandAlone: boolean;
}

const SAMPLE_ROWS = 200;
/** Twenty years of a cube's ATM matrix, or of five currency pairs. */
const MAX_FIGURES = 1_000_000;
const AT_THE_MONEY: Point = { kind: "atm", value: 0 };

const filled = (cells: readonly string[]): string[] => cells.filter((cell) => !isBlank(cell));

const notANumber = (line: number, cell: string): InputError =>
  unreadable(
    `Line ${line}: ${quoted(cell)} is not a number. If the decimal mark is misread, set decimal to point or comma`,
  );

/** What a line above a block says of it, such as "Swap tenor: 10Y", "ATM+50" or "Forward rates". */
function blockLabel(cells: readonly string[]): Label | undefined {
  const text = filled(cells).join(" ");
  const label = readLabel(text.replace(/\b(swap )?(tenor|tail)\b:?|\bswaps?$/gi, "")) ?? readLabel(text);
  if (label?.time && /swap|tail|tenor/i.test(text)) return { ...label, time: undefined, tenor: label.time };
  return label?.point?.kind === "number" ? undefined : label;
}

/** Whether, of expiries one way and swap tenors the other, the expiries run across. Only expiries start at days or months. */
function areExpiriesAcross({ header, rows, figures, expiryAt, tenorAt }: Plan, reading: Reading): boolean {
  if (expiryAt === undefined) return true;
  if (tenorAt !== undefined || reading.options.columns?.expiry || /^\W*(exp|opt)/i.test(header[expiryAt])) return false;
  const shortest = (cells: (string | undefined)[]): number =>
    cells.reduce((low, cell) => Math.min(low, readTenor(cell ?? "") ?? Infinity), Infinity);
  const [across, down] = [
    shortest([...figures.values()].map(({ time }) => time)),
    shortest(rows.map(({ cells }) => cells[expiryAt])),
  ];
  if (/^\W*(swap|tenor).*exp/i.test(header[expiryAt])) return true;
  if (across < 1 !== down < 1) return across < 1;
  const place = String(expiryAt + 1);
  throw ambiguous(
    `Tenors run both down and across: set columns.expiry to ${place} if those down are the options', or columns.tenor to ${place} if they are the swaps'`,
    "columns.expiry",
    [place, { label: "Swap tenors run down", parameters: { "columns.tenor": place } }],
  );
}

/** Settles the labels that are bare numbers, in place. */
function settleNumbers(
  figures: Figure[],
  turnOf: Map<Label, number>,
  plan: Plan,
  isOfRates: boolean,
  reading: Reading,
): void {
  const bare = figures.filter(({ point }) => point.kind === "number");
  if (bare.length === 0) return;
  const heading = plan.header.filter((cell, i) => !plan.figures.has(i) && !headingOf(cell)).join(" ");
  const hasAtm = figures.some(({ point }) => point.kind === "atm");
  const read = numberReader(
    [...new Set(bare.map(({ point }) => point.value))],
    heading,
    { hasAtm, isOfRates, isPercent: bare.some(({ label }) => label.isPercent) },
    reading,
  );
  for (const figure of bare) figure.point = read(figure.point.value, turnOf.get(figure.label) ?? 0);
}

function largestOf(
  figureOf: Figures["figureOf"],
  { sides: [side], readNumber }: Layout,
  strikeAt: number | undefined,
): Figures["largest"] {
  const largest = { strike: 0, forward: 0 };
  for (const [{ cells }, { point, mid = 0, isScaled }] of figureOf) {
    const cell = cells[side.at.forward ?? -1] ?? "";
    const forward = point.kind === "forward" ? (isScaled ? 0 : mid) : cell.includes("%") ? 0 : readNumber(cell) || 0;
    largest.forward = Math.max(largest.forward, Math.abs(forward));
    if (point.kind === "strike" && !cells[strikeAt ?? -1]?.includes("%"))
      largest.strike = Math.max(largest.strike, Math.abs(point.value));
  }
  return largest;
}

export function readFigures(found: Table, plan: Plan, reading: Reading): Figures {
  const { header, rows, pointsAt, strikeAt, namesAt } = plan;
  const cellsAt = (i: number): string[] => filled(sampleOf(rows, SAMPLE_ROWS).map(({ cells }) => cells[i]));
  const vols = [...plan.figures.keys()].flatMap(cellsAt).flatMap(sidesOf).filter(isNumber);
  const mark =
    found.decimal ??
    reading.options.decimal ??
    decimalMarkOf(
      header.flatMap((_, i) => cellsAt(i).filter(isNumber)),
      found.delimiter,
      vols,
    );
  const readNumber = NUMBER_READERS[mark];
  const labelOf = memoized(readLabel);

  let { expiryAt, tenorAt } = plan;
  const hasTimesAcross = [...plan.figures.values()].some(({ time }) => time);
  const acrossIs = !hasTimesAcross || areExpiriesAcross(plan, reading) ? "expiry" : "tenor";
  if (hasTimesAcross && acrossIs === "expiry") [expiryAt, tenorAt] = [undefined, tenorAt ?? expiryAt];
  const timeAs = (name: "expiry" | "tenor", label: Label | undefined): Label | undefined =>
    label?.time ? { ...label, time: undefined, [name]: label.time } : label;
  const blockTimeIs = expiryAt === undefined && !hasTimesAcross ? "expiry" : acrossIs === "tenor" ? "expiry" : "tenor";
  let columns = [...plan.figures].map(([at, label]) => ({ at, label: timeAs(acrossIs, label) as Label }));
  const titles = found.titles.filter((cells) => filled(cells).length > 0);
  let block = timeAs(blockTimeIs, blockLabel(titles.at(-1) ?? []));
  const titlePair = pairIn(titles.flat().join(" "));

  const [width, entries, figureOf] = [header.length, [] as Entry[], new Map<Entry, Figure>()];
  const turnOf = new Map<Label, number>();
  const merged = new Map<number, string>();
  const [firstColumns, firstBlock] = [columns, block];
  const hasOneHeaderRow = rows.length === found.rows.length;
  let rowsStandAlone = hasOneHeaderRow && new Set(columns.map(({ label }) => label.pair)).size === 1;
  const areTenorsMonths = /month|\(m\)/i.test(header[tenorAt ?? -1] ?? "");
  /** A blank cell in a column of times lies in a merged cell, or repeats the one above. */
  function timeIn({ cells }: Row, at: number | undefined): string | undefined {
    if (at === undefined) return undefined;
    const unit = at === tenorAt && areTenorsMonths && isNumber(cells[at] ?? "") ? "M" : "";
    if (!isBlank(cells[at])) merged.set(at, cells[at].trim() + unit);
    return merged.get(at);
  }

  function rowLabel(row: Row): Label | undefined {
    const { cells, line } = row;
    const times = { expiry: timeIn(row, expiryAt), tenor: timeIn(row, tenorAt) };
    const name = namesAt === undefined ? {} : timeAs("expiry", labelOf(cells[namesAt] ?? ""));
    const text = filled(pointsAt.map((i) => cells[i])).join(" ");
    const strike = strikeAt === undefined ? undefined : readNumber(cells[strikeAt]);
    if (Number.isNaN(strike)) throw notANumber(line, cells[strikeAt as number]);
    const place =
      strikeAt !== undefined
        ? strike !== undefined && { point: { kind: "strike" as const, value: strike } }
        : pointsAt.length === 0
          ? {}
          : labelOf(text);
    return name && place ? joined(block, times, name, place) : undefined;
  }

  function readRow(row: Row): string | undefined {
    const { cells, line } = row;
    if (!cells.slice(width).every(isBlank)) throw tooManyCells(line);
    const written = columns.filter(({ at }) => !isBlank(cells[at]));
    if (written.length > 0 && written.every(({ at }) => cells[at].trim() === header[at].trim())) return "heading";
    if (!written.some(({ at }) => holdsFigures(cells[at]))) {
      if (written.length > 1 && written.every(({ at }) => labelOf(cells[at])?.point ?? labelOf(cells[at])?.time))
        columns = written.map(({ at }) => ({ at, label: timeAs(acrossIs, labelOf(cells[at])) as Label }));
      else if (
        filled(cells).length <= 2 &&
        !isExpiryLabel(cells[expiryAt ?? tenorAt ?? -1] ?? "") &&
        !labelOf(cells[pointsAt[0]] ?? "")
      )
        block = timeAs(blockTimeIs, blockLabel(cells));
      return "no-vol";
    }
    if (isTotal(row)) return "no-expiry";
    const ofRow = rowLabel(row);
    if (!ofRow) return "no-label";
    const isMerged = [expiryAt, tenorAt].some((at) => at !== undefined && isBlank(cells[at]));
    if (isMerged || columns !== firstColumns || block !== firstBlock) rowsStandAlone = false;
    const [atPoint, rowCells, seen] = [
      new Map<string, Figure>(),
      new Map<string, string[]>(),
      new Map<string, number>(),
    ];
    for (const column of written) {
      const [cell, label] = [cells[column.at], joined(ofRow, column.label)];
      const { point = AT_THE_MONEY, expiry = reading.options.expiry, tenor = "", part = "mid", pair = "" } = label;
      const values = sidesOf(cell).map(readNumber);
      if (values.length > 2 || !values.every(Number.isFinite)) throw notANumber(line, cell);
      if (expiry === undefined)
        throw ambiguous(`Line ${line} gives no expiry: set expiry, or name its column with columns.expiry`, "expiry");
      const place = `${pair} ${expiry} ${tenor} ${point.kind} ${point.value} ${label.currency}`;
      const turn = seen.get(place + part) ?? 0;
      seen.set(place + part, turn + 1);
      const figure = cached(atPoint, `${place} ${turn}`, () => {
        const made: Figure = { label, point, isScaled: cell.includes("%") };
        const entry: Entry = {
          quote: { expiry: "", strike: 0, line },
          // Two cells past the header's hold what the labels say of the tenor and the pair.
          cells: cached(rowCells, `${tenor} ${pair}`, () =>
            Object.assign(cells.slice(0, width), { [width]: tenor, [width + 1]: pair }),
          ),
          expiry,
        };
        if (turn > 0) turnOf.set(label, turn);
        if (entries.push(entry) > MAX_FIGURES)
          throw new InputError("too-large", `A file may have at most ${MAX_FIGURES} vols without strikes`);
        figureOf.set(entry, made);
        return made;
      });
      Object.assign(figure, values.length > 1 ? { bid: values[0], ask: values[1] } : { [part]: values[0] });
    }
    return undefined;
  }

  for (const row of rows) {
    const reason = readRow(row);
    if (reason) reading.skip(reason, row.line);
  }
  if (entries.length === 0) throw unreadable("No row holds a vol");
  const [hasTenors, hasPairs] = [width, width + 1].map((at) => entries.some(({ cells }) => cells[at]));
  const { stated } = reading;
  settleNumbers(
    [...figureOf.values()],
    turnOf,
    plan,
    hasTenors || !!(stated.tenor ?? stated.shift) || stated.volType === "normal",
    reading,
  );
  // A number for each point lets the selection see an option that is listed twice.
  const numbers = new Map<string, number>();
  for (const [{ quote }, { point, label }] of figureOf)
    quote.strike = cached(numbers, `${point.kind} ${point.value} ${label.currency}`, () => numbers.size);

  const columnsAt = { expiryAt, tenorAt, hasTenors, hasPairs };
  const layoutFor = (pair: string | undefined): Layout => layoutOf(plan, columnsAt, pair, readNumber, reading);
  // The pair tells whose rate "USD rate" is, and may itself stand in a column.
  const pairAt = layoutFor(undefined).sides[0].at.underlying ?? -1;
  const inRows = distinct(entries, ({ cells }) => cells[pairAt] ?? "").filter((cell) => !isBlank(cell));
  const layout = layoutFor(titlePair ?? pairIn(stated.underlying ?? (inRows.length === 1 ? inRows[0] : "")));
  const said = readTitles(
    titles.filter((cells) => !blockLabel(cells)?.point),
    // A title is typed by hand, and may keep its point among decimal commas.
    (cell) => readNumber(cell) || NUMBER_READERS.point(cell),
  );
  return {
    table: { ...found, header },
    layout,
    entries,
    figureOf,
    largest: largestOf(figureOf, layout, strikeAt),
    rowsStandAlone,
    titles: { ...said, underlying: titlePair ?? said.underlying },
    source: sourceOf(plan, tenorAt, layout),
  };
}
