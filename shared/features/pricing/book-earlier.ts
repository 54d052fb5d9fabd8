// A book on its `previous` markets, for the change in its value.
import { hasTime } from "../../core/tables/iso-dates.ts";
import { faultAt, InputError } from "../../errors.ts";
import { clockAt } from "../../quant/market/dates.ts";
import { type Calendar, onTick, TICK } from "../../quant/products/fixings.ts";
import type { Setting, TermReader } from "../../quant/products/terms.ts";
import type { Earlier } from "../../quant/risk/change.ts";
import { isAtClose } from "../nightly/latest.ts";
import { type BookSpec, commonDay, noSpot, type ReadBook, readTrade } from "./book.ts";
import { assetOf, type BookUnderlying, type Pinned, settingOf } from "./book-sources.ts";

export interface ReadEarlier extends Earlier {
  /** For each underlying. */
  sources: Pinned[];
  /** For each instrument, as it stood then. */
  readers: TermReader[];
  /** Those of `tradesNow`. */
  readersNow: TermReader[];
}

/** One time on two clocks differs by the rounding of each, and of the days between them. */
const SAME_TIME = 2 * TICK;

export const hasPrevious = ({ underlyings }: BookSpec): boolean => underlyings.some(({ previous }) => previous);

function previousOf(underlying: BookUnderlying): Pinned {
  const { previous, pointer, market } = underlying;
  if (!previous) throw faultAt(`${pointer}/previous`, "give it for every underlying, or for none");
  if ((previous.market.shift ?? 0) !== (market.shift ?? 0))
    throw faultAt(previous.pointer, "it must have today's shift");
  const lacking = [underlying, previous].find((source) => source.market.spot === undefined);
  if (lacking) throw noSpot(lacking, "The change in value starts from spot");
  return previous;
}

function elapsedSince(sources: readonly Pinned[], underlyings: readonly Pinned[]): number {
  const [then, now] = [commonDay(sources), commonDay(underlyings)];
  const place = `${sources[0].pointer}/market/asOf`;
  if ((then === undefined) !== (now === undefined)) throw faultAt(place, "give both markets an asOf, or neither");
  const elapsed = now === undefined ? 0 : onTick(clockAt(then)(now, place));
  const [from = "", to = ""] = [sources[0].market.asOf, underlyings[0].market.asOf];
  const isLaterToday = elapsed === 0 && hasTime(from) && hasTime(to) && clockAt(from)(to, place) < 0;
  if (elapsed < 0 || isLaterToday) throw faultAt(place, `${from} is after today's market, of ${to}`);
  return elapsed;
}

/** Dates are on the earlier market's own clock. A number of years counts from today, so it was further off then. */
function carryThen(own: Calendar, today: Setting["carry"], elapsed: number): Setting["carry"] {
  const clock: Calendar["clock"] = (time, where) => {
    const fromToday = onTick(today.clock(time, where)) + elapsed;
    if (typeof time === "number") return fromToday;
    // Where the two clocks agree, the two readings of a trade then share one node of the grid.
    const years = own.clock(time, where);
    return Math.abs(years - fromToday) <= SAME_TIME ? fromToday : years;
  };
  return {
    clock,
    isNow: (time) => (typeof time === "number" ? onTick(time) + elapsed === 0 : own.isNow(time)),
    // With today's forward, an American option is simulated as the same European on both dates, and their noise cancels.
    forwardAt: (years) => (years > elapsed ? today.forwardAt(years - elapsed) : undefined),
  };
}

/** The same book on the `previous` markets, with the fixings that were known by then. */
export function readEarlier(spec: BookSpec, today: ReadBook): ReadEarlier {
  const { underlyings, instruments } = spec;
  const sources = underlyings.map(previousOf);
  const elapsed = elapsedSince(sources, underlyings);
  const assets = sources.map(assetOf);
  const settings = assets.map((asset, i) =>
    settingOf(underlyings[i], { ...asset, carry: carryThen(asset.carry, today.settings[i].carry, elapsed) }),
  );
  const completed = settings.map((own, i) => ({ ...own, fixings: own.fixings.completedBy(today.settings[i].fixings) }));
  const read = instruments.map((_, index) => {
    try {
      return readTrade(spec, index, assets, settings);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // It may need the earlier day's fixing, which was stamped after that market was seen.
      const later = readTrade(spec, index, assets, completed);
      if (sources.every(({ market: { asOf } }) => !asOf || isAtClose(asOf))) return later;
      throw faultAt(
        ["instruments", index],
        "it has a date on the day of previous, which is from before the close: give that date its time",
      );
    }
  });
  const readers = read.map(({ reader }) => reader);
  const sinceThen = settings.map(({ spot, fixings }, i) => ({
    ...today.settings[i],
    earlier: { years: -elapsed, spot: spot as number, known: new Set(fixings.all.map(({ date }) => date)) },
  }));
  const now = today.trades.map((trade, index) => {
    const hasExpiredWithoutStart = readers[index].isWatchedFromNow && !today.readers[index].isWatchedFromNow;
    return hasExpiredWithoutStart
      ? readTrade(spec, index, today.assets, sinceThen)
      : { trade, reader: today.readers[index] };
  });
  const book = { assets, trades: read.map(({ trade }) => trade), loadings: today.loadings };
  const [tradesNow, readersNow] = [now.map(({ trade }) => trade), now.map(({ reader }) => reader)];
  return { book, elapsed, tradesNow, sources, readers, readersNow };
}
