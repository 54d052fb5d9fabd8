// Decides whether a table holds vols by delta, by offset or by swap tenor, and which of its columns hold the figures and
// which their labels. Each figure is labelled by its column's header and by the cells beside it, whichever way round.
import { sampleOf } from "../../../../core/numerics/lists.ts";
import { isBlank, memoized, type Row } from "../../../../core/tables/cells.ts";
import { isNumber } from "../../../../core/tables/numbers.ts";
import type { Head, HeaderPlace } from "../../../../core/tables/table.ts";
import { readTenor } from "../../tenors.ts";
import { isExpiryLabel } from "../expiry-label.ts";
import { headingOf, type Meaning, TIMES, wordsOf } from "../meanings.ts";
import type { Reading } from "../reading.ts";
import { holdsSwapTenors } from "../tenor-column.ts";
import { mayBeDeltas, mayBeOffsets, NARROWEST_BP } from "./bare-numbers.ts";
import { isConventionHeader } from "./conventions.ts";
import { holdsFigures, isWing, type Label, type Part, readLabel } from "./labels.ts";

export interface Plan {
  /** With any second row joined to it. */
  header: string[];
  /** The rows under that. */
  rows: Row[];
  /** The label of each column of figures, by position. */
  figures: Map<number, Label>;
  /** Columns whose cells, read together, give the place on the smile: such as "RR" and "25". */
  pointsAt: number[];
  strikeAt?: number;
  expiryAt?: number;
  tenorAt?: number;
  /** A column of labels that say several things, such as tickers or "1Yx10Y". */
  namesAt?: number;
}

type Context = Pick<Reading, "options" | "stated">;

const SAMPLE_ROWS = 25;
/** A row with so many numbers is one of figures, so the header is not below it. */
const FIGURES_IN_A_ROW = 3;
/** Nor is it below a row that names so many columns: what follows that are options. */
const NAMES_OF_A_LIST = 4;
const PARTS: Partial<Record<Meaning, Part>> = {
  impliedVol: "mid",
  bidVol: "bid",
  askVol: "ask",
  bid: "bid",
  ask: "ask",
  price: "mid",
  last: "mid",
};
const VOL_HEADER = /^((normal|lognormal|black|shifted|bp|n|ln|implied)*vol(s|atility)?(bps?|pct)?|value|quote)$/;
const POINT_HEADER = /^((call|put)?delta(pct)?|(strike|atm)?(offset|spread|shift)(bps?)?|(relative)?strikebps?|bps?)$/;

const nameOf = (header: string): string => wordsOf(header.replace(/[Δδ∆]/, "delta")).join("");
const isPlaced = (label: Label | undefined): boolean => !!label?.point && label.point.kind !== "number";
const isCarry = ({ point }: Label): boolean => point?.kind === "forward" || point?.kind === "annuity";

/** A header on two rows, such as "25D RR" merged above "Bid" and "Ask". */
function withSecondRow(header: readonly string[], below: readonly string[]): string[] | undefined {
  const cells = below.slice(1).filter((cell) => !isBlank(cell));
  const isHeading = (cell: string): boolean => !!readLabel(cell) && (/[a-zΔ]/i.test(cell) || /^[123][05]$/.test(cell));
  const hasFigures = cells.some((cell) => isNumber(cell) && !isHeading(cell));
  if (hasFigures || isExpiryLabel(below[0] ?? "") || cells.filter(isHeading).length < Math.max(2, cells.length / 2))
    return undefined;
  let above = "";
  return Array.from({ length: Math.max(header.length, below.length) }, (_, i) => {
    const [own = "", under = ""] = [header[i], below[i]];
    if (own.trim()) above = own;
    return readLabel(under) ? `${above} ${under}`.trim() : own.trim() || under;
  });
}

function statedPosition(header: readonly string[], target: string | undefined): number | undefined {
  const named = header.findIndex((cell) => cell.trim().toLowerCase() === target?.toLowerCase());
  return named >= 0 ? named : /^\d+$/.test(target ?? "") ? Number(target) - 1 : undefined;
}

/** The columns of the option's expiry and of the swap's tenor. Of a tenor and its date, the date is the more exact. */
function timeColumns(
  header: string[],
  rows: Row[],
  candidates: number[],
  { options: { columns = {} } }: Context,
): Pick<Plan, "expiryAt" | "tenorAt"> {
  const meaningAt = (i: number): Meaning | undefined => headingOf(header[i])?.meaning;
  const stated = statedPosition(header, columns.expiry ?? columns.years ?? columns.days ?? columns.months);
  const named = columns.tenor
    ? statedPosition(header, columns.tenor)
    : candidates.find((i) => meaningAt(i) === "tenor" || meaningAt(i) === "underlying");
  const rank = (i: number): number => (i === stated ? -1 : meaningAt(i) ? Number(/tenor|term/i.test(header[i])) : 2);
  const [expiryAt, second] = [...new Set([...candidates, stated ?? []].flat())]
    .filter((i) => i !== named && meaningAt(i) !== "tenor")
    .sort((a, b) => rank(a) - rank(b) || (headingOf(header[a])?.rank ?? 0) - (headingOf(header[b])?.rank ?? 0));
  if (columns.tenor || named !== undefined || second === undefined) return { expiryAt, tenorAt: named };
  const dateAt = header.findIndex((_, i) => meaningAt(i) === "date");
  const isSwap =
    meaningAt(second) !== "days" && holdsSwapTenors(rows, second, expiryAt, dateAt < 0 ? undefined : dateAt);
  return { expiryAt, tenorAt: isSwap ? second : undefined };
}

/** Undefined for a table of options by strike, which the general reader takes. */
export function planOf(top: readonly string[], body: Row[], context: Context): Plan | undefined {
  const { options, stated } = context;
  if (body.length === 0) return undefined;
  const twoRows = withSecondRow(top, body[0].cells);
  const [header, rows] = twoRows ? [twoRows, body.slice(1)] : [[...top], body];
  const meanings = header.map((cell) => headingOf(cell)?.meaning);
  const strikeAt =
    statedPosition(header, options.columns?.strike) ??
    meanings.findIndex((each) => each === "strike" || each === "moneyness");
  const mayHaveTenor =
    options.columns?.tenor ||
    meanings.includes("tenor") ||
    header.some((cell) => /tenor|term|maturity|\dy/i.test(cell));
  if (strikeAt >= 0 && !mayHaveTenor && !options.strikeAxis) return undefined;

  const labelOf = memoized(readLabel);
  const sample = sampleOf(rows, SAMPLE_ROWS);
  const cellsAt = (i: number): string[] => sample.map(({ cells }) => cells[i]).filter((cell) => !isBlank(cell));
  const mostly = (i: number, test: (cell: string) => unknown): boolean =>
    cellsAt(i).filter(test).length > cellsAt(i).length / 2;
  const where = (test: (i: number) => unknown): number[] => header.flatMap((_, i) => (test(i) ? [i] : []));
  const isWords = (i: number): boolean => !mostly(i, holdsFigures);

  const [namesAt] = where(
    (i) => isWords(i) && mostly(i, (cell) => labelOf(cell)?.expiry ?? (labelOf(cell)?.time && labelOf(cell)?.point)),
  );
  const isPointColumn = (i: number): boolean => POINT_HEADER.test(nameOf(header[i])) && meanings[i] === undefined;
  // Beside a column of vols at the money, "ATM fwd" is the forward.
  const hasPlainAtm = header.some((cell) => /^\W*atm( ?vol)?\W*$/i.test(cell));
  const across = where((i) => {
    if (hasPlainAtm && labelOf(header[i])?.atmType === "forward") return false;
    const label = labelOf(header[i]);
    return (
      label &&
      (label.point ?? label.time ?? label.expiry) &&
      !isCarry(label) &&
      !meanings[i] &&
      !isPointColumn(i) &&
      mostly(i, (cell) => /^\W*\d/.test(cell) && !isExpiryLabel(cell))
    );
  });
  const hasPointsAcross = across.some((i) => labelOf(header[i])?.point);
  const isPointWord = (cell: string): boolean => isPlaced(labelOf(cell)) || /^(p|c|put|call)$/i.test(cell.trim());
  const pointsAt = hasPointsAcross
    ? []
    : where((i) => {
        if (i === namesAt || across.includes(i) || isConventionHeader(header[i])) return false;
        if (i === 0 && !meanings[i] && across.length > 0 && !isWords(i) && isBlank(header[i])) return true;
        if (i === strikeAt)
          return options.strikeAxis
            ? options.strikeAxis !== "strike"
            : cellsAt(i).some((cell) => isPlaced(labelOf(cell)) || Number(cell) <= -NARROWEST_BP);
        return isPointColumn(i)
          ? strikeAt < 0 || !/delta|spread|shift/.test(nameOf(header[i]))
          : strikeAt < 0 && mostly(i, isPointWord);
      });
  const times = where(
    (i) =>
      ![namesAt, strikeAt, ...across, ...pointsAt].includes(i) &&
      (TIMES.includes(meanings[i]) ||
        meanings[i] === "tenor" ||
        (meanings[i] === "underlying" && mostly(i, readTenor)) ||
        (!meanings[i] && !/date|deliver|settle/i.test(header[i]) && isWords(i) && mostly(i, isExpiryLabel))) &&
      cellsAt(i).length > 0,
  );
  const { expiryAt, tenorAt } = timeColumns(header, rows, times, context);

  const figures = new Map(across.map((i) => [i, labelOf(header[i]) as Label]));
  const down = [...(namesAt === undefined ? [] : cellsAt(namesAt)), ...pointsAt.flatMap(cellsAt)].flatMap(
    (cell) => labelOf(cell) ?? [],
  );
  // Only beside labels such as ATM can a bid or a price be nothing but a vol.
  const areVols = down.some(({ point }) => point?.kind === "atm" || point?.kind === "riskReversal");
  const hasPremiums = meanings.some((each) => each === "bid" || each === "price" || each === "last");
  if (across.length === 0) {
    const statedAt = statedPosition(header, options.columns?.impliedVol);
    const vols = where((i) =>
      statedAt === undefined ? meanings[i]?.endsWith("Vol") || VOL_HEADER.test(nameOf(header[i])) : i === statedAt,
    );
    for (const i of vols.length > 0 || !areVols ? vols : where((i) => PARTS[meanings[i] as Meaning])) {
      const part = PARTS[meanings[i] as Meaning] ?? "mid";
      if (![...figures.values()].some((label) => label.part === part)) figures.set(i, { part });
    }
  }
  const hasTimeDown = (expiryAt ?? tenorAt) !== undefined;
  // With expiries down, "25D" across is a delta and not 25 days.
  if (hasTimeDown && across.every((i) => !figures.get(i)?.time || /^\d+\s?d$/i.test(header[i].trim())))
    for (const [i, { time }] of figures)
      if (time) figures.set(i, { point: { kind: "number", value: Number.parseInt(time, 10) } });

  const labels = [...figures.values()];
  const hasTimesAcross = labels.some(({ time, point }) => time && !point);
  const isOfSwaps =
    tenorAt !== undefined || [...labels, ...down].some(({ tenor }) => tenor) || (hasTimesAcross && hasTimeDown);
  const hasStrikes = strikeAt >= 0 && !pointsAt.includes(strikeAt);
  const plan = {
    header,
    rows,
    figures,
    pointsAt,
    strikeAt: hasStrikes ? strikeAt : undefined,
    expiryAt,
    tenorAt,
    namesAt,
  };
  if (figures.size === 0 || (hasStrikes && meanings[strikeAt] === "moneyness")) return undefined;
  if (isOfSwaps) return plan;
  const hasTime = hasTimeDown || options.expiry || [...labels, ...down].some(({ time, expiry }) => time ?? expiry);
  if (hasStrikes || !hasTime) return undefined;
  // A chain gives each option's delta too, but with its premium.
  if (across.length === 0 && hasPremiums && !areVols) return undefined;

  const points = [...labels, ...down].flatMap(({ point }) => point ?? []);
  const numbers = points.filter(({ kind }) => kind === "number").map(({ value }) => value);
  const hasAtm = points.some(({ kind }) => kind === "atm");
  if (points.some(({ kind }) => isWing(kind) || kind === "offset") || pointsAt.some(isPointColumn)) return plan;
  if (numbers.length === 0) return hasAtm ? plan : undefined;
  if (options.strikeAxis) return options.strikeAxis === "strike" ? undefined : plan;
  const corner = header.filter((_, i) => !figures.has(i)).join(" ");
  if (/delta|Δ/i.test(corner)) return plan;
  // Outside swaptions, "-10%" is a relative strike.
  const areOffsets = !labels.some(({ isPercent }) => isPercent) && mayBeOffsets(numbers, hasAtm);
  return !/strike/i.test(corner) && (mayBeDeltas(numbers, hasAtm, stated.spot) || areOffsets) ? plan : undefined;
}

/** The first row that heads such a table, by the delimiter that finds the most columns of figures. */
export function pillarHeader(heads: readonly Head[], context: Context): HeaderPlace | undefined {
  let best: (HeaderPlace & { width: number }) | undefined;
  for (const head of heads) {
    const rows = head.rows
      .map((cells, line) => ({ cells, line }))
      .filter(({ cells }) => cells.some((cell) => cell.trim()));
    for (const [i, { cells, line }] of rows.entries()) {
      const plan = cells.filter((cell) => cell.trim()).length > 1 && planOf(cells, rows.slice(i + 1), context);
      const width = plan ? plan.figures.size + plan.pointsAt.length : 0;
      if (width > (best?.width ?? 0)) best = { head, at: line, width };
      const figures = cells.filter(isNumber).length;
      const headsList = figures === 0 && cells.filter(headingOf).length >= NAMES_OF_A_LIST;
      if (width > 1 || figures >= FIGURES_IN_A_ROW || headsList) break;
    }
  }
  return best && { head: best.head, at: best.at };
}
