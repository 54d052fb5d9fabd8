// From a pricing job's pinned request to a book that can be simulated.
import { checkBudget } from "../../core/numerics/budget.ts";
import { dateOf } from "../../core/tables/iso-dates.ts";
import { faultAt, InputError } from "../../errors.ts";
import type { Asset, Book, Trade } from "../../quant/pricers/monte-carlo/book.ts";
import type { Goal } from "../../quant/pricers/monte-carlo/limits.ts";
import { readPayoff } from "../../quant/products/catalogue.ts";
import type { Fixings } from "../../quant/products/fixings.ts";
import { type Setting, TermReader } from "../../quant/products/terms.ts";
import { single, type Underlying } from "../../quant/products/underlying.ts";
import { loadingsOf, positionOf } from "./book-correlations.ts";
import type { Correlation, RiskRequest } from "./book-schemas.ts";
import { assetOf, type BookUnderlying, type Pinned, settingOf } from "./book-sources.ts";
import type { Instrument } from "./instrument-schemas.ts";

export interface BookSpec {
  underlyings: BookUnderlying[];
  correlations?: Correlation[];
  instruments: Instrument[];
  greeks: boolean;
  risk?: RiskRequest;
  goal: Goal;
}

type Holdings = Pick<BookSpec, "underlyings" | "correlations" | "instruments">;

export interface ReadBook extends Book {
  settings: (Setting & { fixings: Fixings })[];
  /** For each instrument. */
  readers: TermReader[];
}

function underlyingOf({ on }: Instrument, index: number, names: readonly (string | undefined)[]): Underlying {
  const place = ["instruments", index, "on"] as const;
  if (!on && names.length > 1) throw faultAt(place, 'say what it is written on, such as {"underlying": NAME}');
  if (!on) return single(0);
  if (on.underlying !== undefined) return single(positionOf(on.underlying, names, place));
  const parts = Object.entries(on.worstOf ?? on.bestOf ?? on.basket ?? {});
  return {
    kind: on.worstOf ? "worst-of" : on.bestOf ? "best-of" : "basket",
    assets: parts.map(([name]) => positionOf(name, names, place)),
    weights: parts.map(([, amount]) => (on.basket ? amount : 1 / amount)),
  };
}

export function noSpot(source: Pinned, reason: string): InputError {
  const message = `${reason}, which the market lacks: give spot, to the calibration if there is one`;
  return new InputError("missing-carry", message, `${source.pointer}/market/spot`);
}

/** The instrument at a position in the book, on these markets. */
export function readTrade(
  spec: Holdings,
  index: number,
  assets: readonly Asset[],
  settings: readonly Setting[],
): { trade: Trade; reader: TermReader } {
  checkBudget();
  const instrument = spec.instruments[index];
  const names = spec.underlyings.map(({ name }) => name);
  const underlying = underlyingOf(instrument, index, names);
  const reader = new TermReader(underlying, settings, ["instruments", index]);
  const payoff = readPayoff(instrument, reader);
  for (const asset of underlying.assets) {
    const { spot, onFutures } = assets[asset];
    if (spot === undefined && (payoff.continuous || payoff.dates.includes(0) || (payoff.american && !onFutures)))
      throw noSpot(spec.underlyings[asset], `/instruments/${index}: it looks at today's spot`);
    // Asking now refuses, at submission, a market that does not reach every date.
    for (const time of payoff.dates) assets[asset].curve.forward(time);
  }
  return { trade: { payoff, underlying, quantity: instrument.quantity ?? 1 }, reader };
}

const dayOf = ({ market: { asOf } }: Pinned): string | undefined => asOf && dateOf(asOf);

export function commonDay(sources: readonly Pinned[]): string | undefined {
  const day = dayOf(sources[0]);
  const other = sources.find((source) => dayOf(source) !== day);
  if (!other) return day;
  const dates = [day, dayOf(other)].map((each) => each ?? "none").join(" and ");
  throw faultAt(`${other.pointer}/market/asOf`, `the underlyings' markets must be of one date, and have ${dates}`);
}

export function readBook(spec: Holdings): ReadBook {
  const { underlyings, correlations = [] } = spec;
  commonDay(underlyings);
  const assets = underlyings.map(assetOf);
  const settings = underlyings.map((underlying, i) => settingOf(underlying, assets[i]));
  const read = spec.instruments.map((_, index) => readTrade(spec, index, assets, settings));
  const [trades, readers] = [read.map(({ trade }) => trade), read.map(({ reader }) => reader)];
  const names = underlyings.map(({ name }) => name);
  return { assets, trades, loadings: loadingsOf(correlations, names, trades), settings, readers };
}
