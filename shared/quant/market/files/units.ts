// Brings a file's strikes, premiums and vols to the units of the API.

import { groupBy, sampleOf } from "../../../core/numerics/lists.ts";
import { median, rounded } from "../../../core/numerics/statistics.ts";
import { ambiguous, quoted } from "../../../core/tables/cells.ts";
import type { Table } from "../../../core/tables/table.ts";
import { carryCurve } from "../carry.ts";
import { missingCarry } from "../curves.ts";
import { MAX_VOL } from "../magnitudes.ts";
import type { Forward, PricingMarket } from "../market.ts";
import type { Entry } from "./entries.ts";
import type { Layout } from "./layout.ts";
import { saysPercent } from "./meanings.ts";
import { SURELY_DECIMAL, unitBesideStrikes } from "./pillars/carry-columns.ts";
import type { Reading } from "./reading.ts";
import { saysOfForward, saysOfSpot, saysRelative, saysVolsInPercent } from "./wording.ts";

/** No market's typical vol is above 300%, and few are below 3% while written in percent. */
const PERCENT_ABOVE = 3;
/** Those few, such as futures on notes and pegged currencies, are above this in percent. */
const LOWEST_PERCENT = 0.5;
const SAMPLE = 500;
/** A product is rounded to these, so that 4150 × 0.001 is 4.15. */
const DIGITS = 14;
/** OptionMetrics, like the OCC's symbols, writes strikes in thousandths. */
const THOUSANDTHS = 0.001;
/** Moneyness below this is a logarithm or a distance, not strike / spot. */
const LOWEST_MONEYNESS = 0.01;
/** No chain is centred ten times above its spot, so moneyness past that is in percent. */
const FAR_ABOVE = 10;
/** Relative strikes seldom reach three times the spot. */
const HIGHEST_MONEYNESS = 3;

function areRelative(entries: readonly Entry[], { sides: [{ at }] }: Layout): boolean {
  const [{ cells, symbol }] = entries;
  return !symbol && (at.strike === undefined || cells[at.strike].includes("%"));
}

/** The factor that makes decimals of relative strikes. */
function moneynessUnit(entries: readonly Entry[]): number {
  const strikes = sampleOf(entries, SAMPLE).map(({ quote }) => quote.strike);
  if (!strikes.every((strike) => strike > LOWEST_MONEYNESS))
    throw ambiguous("The moneyness is not strike / spot: give a column of strikes", "columns.strike");
  return median(strikes) > FAR_ABOVE ? 0.01 : 1;
}

/** Such a market's strikes are taken as they stand, and may be rates. */
const isAbsolute = ({ stated }: Reading): boolean => !!stated.shift || stated.volType === "normal";

/** A shift and normal vols are in the unit of the strikes, so rates in percent would be 100 times out beside them. */
function checkRatesAreDecimals(entries: readonly Entry[], layout: Layout, heading: string, { options }: Reading): void {
  if (options.verify === false || !(saysPercent(heading) || options.volUnit === "bp")) return;
  const isDecimal = ({ quote, cells }: Entry): boolean =>
    Math.abs(quote.strike) <= SURELY_DECIMAL || !!cells[layout.sides[0].at.strike ?? -1]?.includes("%");
  if (sampleOf(entries, SAMPLE).every(isDecimal)) return;
  const premiums = layout.hasVols ? "" : ", with premiumScale if the premiums are in percent too";
  const message = `The strikes look like rates in percent, but beside a shift or normal vols they are decimals: set strikeScale to 0.01${premiums}, or to 1 if they are right as they are`;
  throw ambiguous(message, "strikeScale", ["0.01", "1"]);
}

/** Where strikes that are rates have been brought from percent, the file's own forwards may be in percent too. */
export function scaledForwards(
  entries: readonly Entry[],
  { sides: [{ at }] }: Layout,
  { header, sheet }: Table,
  forwards: readonly Forward[] | undefined,
  reading: Reading,
): readonly Forward[] | undefined {
  const position = at.forward;
  if (!forwards || position === undefined || !isAbsolute(reading) || reading.options.strikeScale !== 0.01)
    return forwards;
  if (entries.some(({ cells }) => cells[position]?.includes("%"))) return forwards;
  const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const unit = unitBesideStrikes(
    largest(forwards.map(({ forward }) => forward)),
    largest(entries.map(({ quote }) => quote.strike)),
    saysPercent(header[position]) && sheet === undefined,
  );
  if (unit !== 1) reading.note("Forwards are in percent.");
  return forwards.map((each) => ({ ...each, forward: rounded(each.forward * unit, DIGITS) }));
}

function impliedStrikeScale(
  entries: readonly Entry[],
  layout: Layout,
  wording: readonly string[],
  { spot, forwards = [] }: PricingMarket,
  reading: Reading,
): number {
  const level: number | undefined = spot ?? forwards[0]?.forward;
  if (isAbsolute(reading)) {
    checkRatesAreDecimals(entries, layout, wording[wording.length - 1], reading);
    return 1;
  }
  const sample = sampleOf(entries, SAMPLE);
  if (sample[0].symbol) {
    const isInThousandths = ({ quote, symbol }: Entry): boolean =>
      !!symbol && Math.abs(quote.strike / symbol.strike - 1 / THOUSANDTHS) < 1;
    return sample.some(isInThousandths) ? THOUSANDTHS : 1;
  }
  if (reading.options.relativeTo || areRelative(entries, layout)) {
    if (level === undefined || (spot === undefined && forwards.length > 1)) {
      const message =
        "The strikes are relative to the spot, which the file does not give: set spot, or set relativeTo=forward if they are shares of each expiry's forward, or strikeScale=1 if they are interest rates";
      throw ambiguous(message, "spot");
    }
    return level * moneynessUnit(entries);
  }
  if (level === undefined) return 1;
  const strikes = sample.map(({ quote }) => quote.strike);
  const [lowest, highest] = [Math.min(...strikes), Math.max(...strikes)];
  const par = [1, 100].find((each) => lowest < each && highest > each && highest <= HIGHEST_MONEYNESS * each);
  if (par === undefined) return 1;
  if (wording.some(saysOfForward)) {
    const message = `The strikes, from ${lowest} to ${highest}, may be shares of the forward: set relativeTo to forward if they are, or strikeScale to 1`;
    throw ambiguous(message, "relativeTo", [
      "forward",
      { label: "They are in currency", parameters: { strikeScale: "1" } },
    ]);
  }
  if (level === par || (level >= lowest && level <= highest && !wording.some(saysRelative))) return 1;
  const message = `The strikes run from ${lowest} to ${highest} but the underlying is at ${level}: set strikeScale to ${level / par} if they are relative to it, or to 1`;
  throw ambiguous(message, "strikeScale", [String(level / par), "1"]);
}

function strikesFromForwards(entries: readonly Entry[], carry: PricingMarket, reading: Reading): void {
  const byExpiry = groupBy(entries, ({ quote }) => quote.expiry);
  const [curve, unit] = [
    carryCurve(carry, [...byExpiry.keys()]),
    reading.options.strikeScale ?? moneynessUnit(entries),
  ];
  for (const [expiry, group] of byExpiry) {
    const years = curve.clock(expiry, ["expiry"]);
    // What has expired is left out later, whatever its strike.
    const forward = years > 0 ? curve.forwardAt(years) : 1;
    if (forward === undefined) throw missingCarry("forward", expiry);
    for (const { quote } of group) quote.strike = rounded(quote.strike * unit * forward, DIGITS);
  }
  reading.note("Strikes are shares of each expiry's forward.");
}

export function scaleStrikes(
  entries: readonly Entry[],
  layout: Layout,
  { titles, header }: Table,
  carry: PricingMarket,
  reading: Reading,
): void {
  const { relativeTo, strikeScale } = reading.options;
  const { strike, moneyness } = layout.sides[0].at;
  const wording = [...titles.flat(), header[strike ?? moneyness ?? -1] ?? ""];
  const isSaidOfForward = !strikeScale && areRelative(entries, layout) && wording.some(saysOfForward);
  if (!relativeTo && isSaidOfForward && wording.some(saysOfSpot)) {
    const message = "The file speaks of shares both of the spot and of the forward: set relativeTo to spot or forward";
    throw ambiguous(message, "relativeTo", ["spot", "forward"]);
  }
  if (relativeTo ? relativeTo === "forward" : isSaidOfForward) {
    strikesFromForwards(entries, carry, reading);
    return;
  }
  const scale = strikeScale ?? impliedStrikeScale(entries, layout, wording, carry, reading);
  if (scale === 1) return;
  reading.note(`Strikes are multiplied by ${scale}.`);
  for (const { quote } of entries) quote.strike = rounded(quote.strike * scale, DIGITS);
}

/** Dealers quote premiums in percent of the spot. Near a spot of 100, no test of the quotes could show that. */
function impliedPremiumScale(
  entries: readonly Entry[],
  { sides: [{ at }], hasVols }: Layout,
  { header, sheet }: Table,
  spot: number | undefined,
  reading: Reading,
): number {
  if (hasVols || reading.stated.premiumIn === "underlying" || isAbsolute(reading)) return 1;
  const position = (at.ask ?? at.price ?? at.last) as number;
  const hasSigns = sampleOf(entries, SAMPLE).some(({ cells }) => cells[position]?.includes("%"));
  if (!hasSigns && !saysPercent(header[position])) return 1;
  if (spot === undefined)
    throw ambiguous("The premiums are in percent of the spot, which the file does not give: set spot", "spot");
  const ofPercent = rounded(spot / 100, DIGITS);
  if (!hasSigns && sheet !== undefined) {
    const message = `${quoted(header[position])} says percent of the spot: set premiumScale to ${spot} if its cells are formatted as percent, or else to ${ofPercent}`;
    throw ambiguous(message, "premiumScale", [String(spot), String(ofPercent)]);
  }
  reading.note("Premiums are in percent of the spot.");
  return hasSigns ? spot : ofPercent;
}

export function scalePremiums(
  entries: readonly Entry[],
  layout: Layout,
  table: Table,
  spot: number | undefined,
  reading: Reading,
): void {
  const scale = reading.options.premiumScale ?? impliedPremiumScale(entries, layout, table, spot, reading);
  if (scale === 1) return;
  for (const { quote } of entries)
    for (const field of ["bid", "ask", "price"] as const) quote[field] &&= rounded(quote[field] * scale, DIGITS);
}

/** Makes vols decimals, and drops those that no market has. */
export function scaleVols(
  entries: Entry[],
  { sides: [{ at }] }: Layout,
  { titles, header }: Table,
  reading: Reading,
): Entry[] {
  const vols = entries.map(({ quote }) => quote.impliedVol ?? quote.askVol ?? 0).filter(Boolean);
  const column = (at.impliedVol ?? at.askVol) as number;
  const isNormal = reading.stated.volType === "normal";
  function impliedUnit(): "percent" | "decimal" {
    const typical = isNormal ? 0 : median(vols);
    if (typical > PERCENT_ABOVE) return "percent";
    // Such a header stays over cells that were formatted as percent, and so it settles nothing.
    const isCalledPercent = saysPercent(header[column]) || titles.flat().some(saysVolsInPercent);
    if (!(typical > LOWEST_PERCENT) || !isCalledPercent || entries[0].cells[column]?.includes("%")) return "decimal";
    const message = `The vols, about ${rounded(typical, 3)}, are headed as percent but may be decimals: set volUnit`;
    throw ambiguous(message, "volUnit", ["percent", "decimal"]);
  }
  const unit = reading.options.volUnit ?? impliedUnit();
  if (unit !== "decimal") reading.note(`Vols are in ${unit}.`);
  return entries.filter(({ quote, cells }) => {
    // A cell with a percent sign has been divided already.
    for (const field of unit !== "decimal" && !cells[column]?.includes("%")
      ? (["impliedVol", "bidVol", "askVol"] as const)
      : []) {
      if (quote[field] !== undefined) quote[field] /= unit === "bp" ? 10_000 : 100;
    }
    const isPossible = isNormal || (quote.impliedVol ?? (quote.bidVol && quote.askVol) ?? 0) <= MAX_VOL;
    if (!isPossible) reading.skip("impossible-vol", quote.line);
    return isPossible;
  });
}
