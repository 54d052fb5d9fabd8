// From one market's figures to its smiles, in the units of the API, and from those to quotes with strikes.
import { cached, groupBy } from "../../../../core/numerics/lists.ts";
import { median, rounded } from "../../../../core/numerics/statistics.ts";
import { ambiguous, isBlank, unreadable } from "../../../../core/tables/cells.ts";
import { InputError, orRefusal } from "../../../../errors.ts";
import { clockAt } from "../../dates.ts";
import { MIN_YEARS } from "../../magnitudes.ts";
import type { PricingMarket, Quote, QuotedSmile, QuotedVol, QuotedWing } from "../../market.ts";
import { conventionsNeeded, isLongDeltaInDoubt, midOf, withStrikes } from "../../quoted-smiles.ts";
import type { Entry } from "../entries.ts";
import { carryInFile } from "../file-carry.ts";
import { saysPercent } from "../meanings.ts";
import type { Reading } from "../reading.ts";
import { isForwardPoints, lackOfRates, outrightFrom, rateUnit, unitAmong } from "./carry-columns.ts";
import { askForConventions, askForLongDelta, conventionsIn, swaptionVolType, volUnitOf } from "./conventions.ts";
import { pairIn } from "./currencies.ts";
import type { Figure, Figures } from "./figures.ts";
import { isWing, type Point } from "./labels.ts";

type Placed = Figure & { entry: Entry };
type Known = Pick<PricingMarket, "tenor"> & { underlying: string; asOf: string };

/** The vols next to the money are differences from it if they are typically below this share of it. */
const SPREAD_SHARE = 0.5;
/** No smile falls to this share of its highest vol. */
const LOWEST_SHARE = 0.2;
const DIGITS = 14;

const ofKind = (figures: readonly Placed[], ...kinds: Point["kind"][]): Placed[] =>
  figures.filter(({ point }) => kinds.includes(point.kind));

function volOf({ bid, ask, mid, spread, entry }: Placed, unit = 1): QuotedVol {
  const scaled = (value: number): number => rounded(value * unit, DIGITS);
  if (bid !== undefined && ask !== undefined)
    return { bid: scaled(Math.min(bid, ask)), ask: scaled(Math.max(bid, ask)) };
  if (mid === undefined) throw unreadable(`Line ${entry.quote.line}: a vol needs a mid, or both a bid and an ask`);
  return spread ? { bid: scaled(mid - spread / 2), ask: scaled(mid + spread / 2) } : scaled(mid);
}

/** One expiry's figures, each point once. */
function withoutRepeats(figures: Placed[]): Placed[] {
  return [...groupBy(figures, ({ entry }) => entry.quote.strike).values()].map(([first, ...others]) => {
    const other = others.find((each) => midOf(volOf(each)) !== midOf(volOf(first)));
    if (!other) return first;
    const [line, otherLine] = [first, other].map(({ entry }) => entry.quote.line);
    if (line === otherLine) throw unreadable(`Line ${line} has two vols under the same label: correct the header`);
    throw ambiguous(
      `Lines ${line} and ${otherLine} give two vols for one option: name the column that tells them apart, such as columns.tenor, columns.underlying or columns.date`,
      "columns",
    );
  });
}

/** Less the risk reversals and butterflies that lack their other half or the vol at the money, as thin expiries often do. */
function withWholeWings(byExpiry: Placed[][], reading: Reading): Placed[][] {
  const structures = (figures: Placed[]): Placed[] => ofKind(figures, "riskReversal", "butterfly");
  const broken = byExpiry.map((figures) => {
    const byDelta = [...groupBy(structures(figures), ({ point }) => point.value).values()];
    return byDelta.filter((wing) => wing.length < 2 || ofKind(figures, "atm").length === 0).flat();
  });
  // If none is whole, a column is missing or misread, and that is refused with its cause.
  if (broken.flat().length === byExpiry.flatMap(structures).length) return byExpiry;
  for (const [first] of broken) if (first) reading.skip("incomplete-wing", first.entry.quote.line);
  return byExpiry
    .map((figures, i) => figures.filter((each) => !broken[i].includes(each)))
    .filter(({ length }) => length > 0);
}

/** Brokers give the vol at the money, and at each offset only what it adds to that. */
function areSpreadsToAtm(byExpiry: readonly Placed[][]): boolean {
  const shares = byExpiry.flatMap((figures) => {
    const [atm] = ofKind(figures, "atm");
    const [nearest] = ofKind(figures, "offset").sort((a, b) => Math.abs(a.point.value) - Math.abs(b.point.value));
    return atm && nearest ? midOf(volOf(nearest)) / midOf(volOf(atm)) : [];
  });
  return shares.length > 0 && median(shares) < SPREAD_SHARE;
}

function smileOf(
  figures: Placed[],
  read: (figure: Placed) => QuotedVol,
  areSpreads: boolean,
  pair: string | undefined,
): QuotedSmile {
  const { expiry, line } = figures[0].entry.quote;
  const atmVol = ofKind(figures, "atm").map(read).at(0);
  const wings = new Map<number, QuotedWing>();
  for (const figure of figures) {
    const { kind, value: delta } = figure.point;
    if (!isWing(kind)) continue;
    // A put on the pair's second currency is a call on its first.
    const isTurned = figure.label.currency !== undefined && pair?.endsWith(figure.label.currency);
    const field = isTurned && kind === "putVol" ? "callVol" : isTurned && kind === "callVol" ? "putVol" : kind;
    cached(wings, delta, (): QuotedWing => ({ delta }))[field] = read(figure);
  }
  const offsets = ofKind(figures, "offset").filter(({ point }) => point.value !== 0 || atmVol === undefined);
  const highest = Math.max(...offsets.map((figure) => midOf(read(figure))));
  const byOffset = offsets.map((figure) => {
    const [vol, base] = [read(figure), areSpreads ? midOf(atmVol ?? 0) : 0];
    if (areSpreads ? atmVol === undefined : midOf(vol) <= LOWEST_SHARE * highest) {
      const message = `Line ${figure.entry.quote.line}: these vols are differences from the vol at the money, which the file must give too`;
      throw unreadable(message);
    }
    return {
      offsetBp: figure.point.value,
      vol: typeof vol === "number" ? base + vol : { bid: base + vol.bid, ask: base + vol.ask },
    };
  });
  return { expiry, atmVol, byDelta: [...wings.values()], byOffset, line };
}

/** An expiry's forward or annuity, from a column beside its vols or from a figure of its own. */
function carryFigure(
  figures: Placed[],
  kind: "forward" | "annuity" | "points",
  { layout, table }: Figures,
): { value: number; isScaled: boolean } | undefined {
  const [own] = kind === "points" ? [] : ofKind(figures, kind);
  if (own) return { value: midOf(volOf(own)), isScaled: own.isScaled };
  const at = kind === "points" ? table.header.findIndex(isForwardPoints) : (layout.sides[0].at[kind] ?? -1);
  const { cells, quote } = figures.find(({ entry }) => !isBlank(entry.cells[at]))?.entry ?? {};
  if (!cells) return undefined;
  const value = layout.readNumber(cells[at]) as number;
  if (Number.isNaN(value)) throw unreadable(`Line ${quote?.line}: the ${kind} is not a number`);
  return { value, isScaled: cells[at].includes("%") };
}

/** The spot, the rates, and each expiry's own forward if the file has one and the caller states none. */
function carryOf(
  byExpiry: Placed[][],
  file: Figures,
  known: Known,
  strikes: number[] | undefined,
  reading: Reading,
): PricingMarket & { own: (number | undefined)[] } {
  const { stated } = reading;
  const { layout, table } = file;
  const isStated =
    stated.forwards ??
    ((stated.rate ?? stated.rateCurve) !== undefined && stated.dividendYield !== undefined && !strikes);
  const [outrights, points] = (["forward", "points"] as const).map((kind) =>
    byExpiry.map((figures) => (isStated ? undefined : carryFigure(figures, kind, file))),
  );
  const hasOwn = [...outrights, ...points].some(Boolean);
  // With a yield, the general reader gives the file's rates and leaves its forwards.
  const asked = hasOwn ? { ...reading, stated: { ...stated, dividendYield: 0 } } : reading;
  const entries = byExpiry.flat().map(({ entry }) => entry);
  const {
    spot,
    forwards = stated.forwards,
    rateCurve = stated.rateCurve,
  } = carryInFile(entries, layout, table, known.asOf, file.titles.spot, asked);
  const plain = outrights.flatMap((each) => (each && !each.isScaled ? each.value : []));
  const isHeadedPercent = saysPercent(table.header[layout.sides[0].at.forward ?? -1]) && table.sheet === undefined;
  const unit =
    !strikes || plain.length === 0
      ? 1
      : strikes.length > 0
        ? unitAmong(plain, strikes)
        : rateUnit(file.largest.forward, isHeadedPercent, reading);
  const gaps = outrights.filter((outright, i) => !outright && !points[i]).length;
  if (hasOwn)
    reading.note(
      `Forwards come from the file${gaps > 0 ? `, and are interpolated at the ${gaps} of its expiries that have none` : ""}.`,
    );
  const own = outrights.map((outright, i) =>
    outright
      ? rounded(outright.value * (outright.isScaled ? 1 : unit), DIGITS)
      : points[i] && outrightFrom(points[i].value, spot, known.underlying.toUpperCase()),
  );
  return { spot, forwards, rateCurve, own };
}

/** The quotes, carry and conventions of one market's entries, whose expiries are set. */
export function marketOfFigures(
  entries: readonly Entry[],
  file: Figures,
  known: Known,
  reading: Reading,
): PricingMarket & { quotes: Quote[] } {
  const { stated } = reading;
  const { asOf, tenor, underlying } = known;
  const clock = clockAt(asOf);
  const placed = entries.map((entry) => ({ ...(file.figureOf.get(entry) as Figure), entry }));
  const live = [...groupBy(placed, ({ entry }) => entry.quote.expiry)].flatMap(([expiry, figures]) => {
    if (clock(expiry, ["expiry"]) >= MIN_YEARS) return [withoutRepeats(figures)];
    reading.skip("expired", figures[0].entry.quote.line);
    return [];
  });
  const byExpiry = withWholeWings(live, reading);
  if (byExpiry.length === 0)
    throw new InputError("too-few-quotes", `Every expiry in the file has passed by ${asOf}`, ["asOf"]);
  const figures = byExpiry.flat();
  const titles = file.table.titles.flat().join(" ");
  const pair = pairIn(underlying) ?? pairIn(titles);
  const isOfRates = tenor !== undefined || ofKind(figures, "offset").length > 0;

  const atms = ofKind(figures, "atm");
  const levels = atms.length > 0 ? atms : ofKind(figures, "putVol", "callVol", "offset", "strike");
  const sizes = (some: Placed[]): number[] => some.map((figure) => midOf(volOf(figure)));
  const volType = isOfRates
    ? swaptionVolType(`${titles} ${file.table.header.join(" ")}`, median(sizes(levels)), reading)
    : stated.volType;
  if (volType !== stated.volType) reading.note(`The vols are ${volType === "normal" ? "normal" : "Black's"}.`);
  const kind = volType !== "normal" ? "black" : isOfRates ? "normal-rate" : "normal";
  const unit = volUnitOf(sizes(levels.filter(({ isScaled }) => !isScaled)), kind, pair, reading);
  const read = (figure: Placed): QuotedVol => volOf(figure, figure.isScaled ? 1 : unit);

  const struck = ofKind(figures, "strike");
  const strikeUnit = isOfRates && struck.length > 0 ? rateUnit(file.largest.strike, false, reading) : 1;
  const quotes = struck.map((figure): Quote => {
    const [vol, { expiry, line }] = [read(figure), figure.entry.quote];
    const vols = typeof vol === "number" ? { impliedVol: vol } : { bidVol: vol.bid, askVol: vol.ask };
    return { expiry, strike: rounded(figure.point.value * strikeUnit, DIGITS), ...vols, line };
  });
  const { own, ...carry } = carryOf(
    byExpiry,
    file,
    known,
    isOfRates ? quotes.map(({ strike }) => strike) : undefined,
    reading,
  );
  const areSpreads = areSpreadsToAtm(byExpiry);
  if (areSpreads) reading.note("The figures at offsets are added to the vol at the money.");
  const smiles = byExpiry.map((some, i) => ({
    ...smileOf(some, read, areSpreads, pair),
    forward: own[i],
    annuity: carryFigure(some, "annuity", file)?.value,
  }));

  const [rows, labels] = [figures.map(({ entry }) => entry.cells), figures.map(({ label }) => label)];
  const conventions = isOfRates
    ? {}
    : conventionsIn({ titles, header: file.table.header, rows, labels }, pair, reading);
  const market = { ...stated, ...carry, ...conventions, asOf, tenor, volType, quotes, smiles };
  const missing = conventionsNeeded(smiles, market);
  if (missing.length > 0) askForConventions(missing, pair);
  if (isLongDeltaInDoubt(market)) askForLongDelta();
  const result = orRefusal(() => withStrikes(market));
  if (result instanceof InputError) throw pair && result.code === "missing-carry" ? lackOfRates(pair, result) : result;
  if (isOfRates && !carry.forwards && !own.some((forward) => forward !== undefined) && result.forwards)
    reading.note("The forward swap rates come from the interest rates, on one curve.");
  if (result.shift !== stated.shift)
    reading.note(`Strikes reach zero, so the shift is ${result.shift}. Normal vols do not depend on it.`);
  return result;
}
