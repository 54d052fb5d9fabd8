// Reads one market's rows, and reads them again in other ways if its quotes contradict the first.
import { groupBy, sampleOf } from "../../../core/numerics/lists.ts";
import type { Table } from "../../../core/tables/table.ts";
import type { Choice } from "../../../errors.ts";
import type { Market } from "../market.ts";
import { type Entry, readAgain } from "./entries.ts";
import { priceColumn } from "./file-carry.ts";
import { findLayout, type Layout } from "./layout.ts";
import { type Reading, withParameters } from "./reading.ts";
import { betterReading, confirm, type Trial } from "./rivals.ts";
import { separatorsOf } from "./separators.ts";

/** A market, with the entries and the layout that it was read from. */
export interface Draft {
  market: Market;
  entries: Entry[];
  layout: Layout;
}

export type Drafter = (entries: Entry[], layout: Layout, reading: Reading) => Draft;

/** Other readings are tried on so many expiries, and so many strikes of each. */
const [SAMPLE_EXPIRIES, SAMPLE_STRIKES] = [3, 12];

function sampleOfChain(entries: readonly Entry[]): Entry[] {
  const expiries = [...groupBy(entries, ({ quote }) => quote.expiry).values()];
  // The first is left out where there are enough, since it may have expired.
  return sampleOf(expiries.slice(Number(expiries.length > SAMPLE_EXPIRIES)), SAMPLE_EXPIRIES).flatMap((group) => {
    const quoted = group.filter(({ quote }) => (quote.bid ?? quote.price) !== 0);
    return sampleOf([...groupBy(quoted, ({ quote }) => quote.strike).values()], SAMPLE_STRIKES).flat();
  });
}

/** The draft that the quotes bear out. Its account goes on in the `reading` that comes with it. */
export function settle(
  table: Table,
  entries: Entry[],
  layout: Layout,
  isCrypto: boolean,
  reading: Reading,
  draftOf: Drafter,
): Draft & { reading: Reading } {
  function redraft(some: Entry[], parameters: Choice["parameters"], next: Reading): Draft {
    const movesColumns = Object.keys(parameters).some((name) => name.startsWith("columns."));
    const other = movesColumns ? findLayout(table, next) : layout;
    return draftOf(readAgain(some, table, other, next), other, next);
  }
  const first = draftOf(entries, layout, reading);
  let sample: Entry[] | undefined;
  const trial: Trial = {
    layout,
    isCrypto,
    prices: priceColumn(first.entries, layout, table),
    sampleWith(parameters) {
      sample ??= sampleOfChain(first.entries);
      return redraft(sample, parameters, withParameters(reading, parameters)).market;
    },
    separators: () => separatorsOf(table.header, first.entries, layout),
  };
  const better = betterReading(first.market, trial, reading);
  if (!better) return { ...first, reading };
  const next = withParameters(reading, better.parameters);
  const draft = redraft(first.entries, better.parameters, next);
  confirm(draft.market, trial);
  return { ...draft, reading: next };
}
