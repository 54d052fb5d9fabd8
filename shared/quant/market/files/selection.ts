// The markets in a file that may hold several underlyings, days or times, and the one of them that a request picks.
import { groupBy } from "../../../core/numerics/lists.ts";
import { ambiguous, memoized, someOf } from "../../../core/tables/cells.ts";
import { readDate } from "../../../core/tables/dates.ts";
import { dateOf, hasTime, instantOf } from "../../../core/tables/iso-dates.ts";
import type { Entry } from "./entries.ts";
import type { Side } from "./layout.ts";
import { lastTradingStamp, underlyingOfRoot } from "./listing.ts";
import type { Reading } from "./reading.ts";

/** A file lists most options twice if fewer than this share of its rows are distinct: midway between once and twice. */
const DISTINCT_SHARE = 0.75;

function keep(entries: Entry[], reading: Reading, reason: string, wanted: (entry: Entry) => boolean): Entry[] {
  let lastSkipped = 0;
  return entries.filter((entry) => {
    if (wanted(entry)) return true;
    if (entry.quote.line !== lastSkipped) reading.skip(reason, entry.quote.line);
    lastSkipped = entry.quote.line;
    return false;
  });
}

export function distinct(entries: readonly Entry[], keyOf: (entry: Entry) => string | undefined): string[] {
  const keys = new Set<string>();
  let last = "";
  for (const entry of entries) {
    const key = keyOf(entry) ?? "";
    if (key !== last) keys.add(key);
    last = key;
  }
  keys.delete("");
  return [...keys].sort();
}

export function plainName(name: string): string {
  const ticker = name.normalize("NFKC").trim().toUpperCase();
  return underlyingOfRoot(ticker.replace(/^[\^$._]/, ""), undefined);
}

export function underlyingReader(all: readonly Entry[], { at }: Side): (entry: Entry) => string | undefined {
  const plain = memoized(plainName);
  const ofRoot = memoized((root) => underlyingOfRoot(root, all[0].symbol?.venue));
  return ({ cells, root }) => (at.underlying === undefined ? root && ofRoot(root) : plain(cells[at.underlying] ?? ""));
}

export interface Split {
  groups: Entry[][];
  /** The entries that have no key, where there are several groups. */
  rest: Entry[];
}

/** The entries of each key, in the keys' order. One with no key belongs to the only group, or to none. */
function split(all: Entry[], keyOf: (entry: Entry) => string | undefined): Split {
  const keys = distinct(all, keyOf);
  if (keys.length <= 1) return { groups: [all], rest: [] };
  const groups = groupBy(all, (entry) => keyOf(entry) ?? "");
  return { groups: keys.map((key) => groups.get(key) as Entry[]), rest: groups.get("") ?? [] };
}

export function splitByUnderlying(all: Entry[], side: Side): Split {
  return split(all, underlyingReader(all, side));
}

/** One underlying's entries by day, and by time where a day lists its options again and again. */
export function splitBySnapshot(all: Entry[], side: Side, stampOf: (entry: Entry) => string | undefined): Split {
  const { groups, rest } = split(all, (entry) => dateOf(stampOf(entry) ?? ""));
  const hasSnapshots = (day: Entry[]): boolean => distinct(day, stampOf).length > 1 && repeatsOptions(day, side);
  return { groups: groups.flatMap((day) => (hasSnapshots(day) ? split(day, stampOf).groups : [day])), rest };
}

/** Tells days apart before the order of day and month is known, so the date that it gives may have them swapped. */
export function dayReader({ at }: Side): (entry: Entry) => string {
  const position = at.date ?? at.time;
  const dayIn = memoized((cell) =>
    dateOf(readDate(cell, "mdy") ?? readDate(cell, "dmy") ?? readDate(cell, "ymd") ?? ""),
  );
  return ({ cells }) => (position === undefined ? "" : dayIn(cells[position] ?? ""));
}

/** A stated `asOf` dates a file of one day afresh. In a file of several, it must not do so to an underlying that lacks it. */
export function onStatedDay(all: Entry[], side: Side, { stated }: Reading): Entry[] {
  const dayOf = dayReader(side);
  if (stated.underlying || distinct(all, dayOf).length <= 1) return all;
  const [year, month, day] = dateOf(stated.asOf as string).split("-");
  const spellings = [`${year}-${month}-${day}`, `${year}-${day}-${month}`];
  const { groups } = splitByUnderlying(all, side);
  const kept = groups.filter((entries) => entries.some((entry) => spellings.includes(dayOf(entry))));
  return kept.length > 0 ? kept.flat() : all;
}

export function selectUnderlying(all: Entry[], side: Side, reading: Reading): { entries: Entry[]; name?: string } {
  const nameOf = underlyingReader(all, side);
  const names = distinct(all, nameOf);
  let entries = all;
  let name: string | undefined = names[0];
  if (names.length > 1) {
    const wanted = plainName(reading.stated.underlying ?? "");
    name = names.find((each) => each === wanted);
    const otherwise = side.at.underlying === undefined ? "" : ", or columns.underlying to none if all are one";
    if (!name)
      throw ambiguous(
        `The file holds several underlyings (${someOf(names)}): set underlying to one of them${otherwise}`,
        "underlying",
        names,
      );
    entries = keep(all, reading, "other-underlying", (entry) => nameOf(entry) === name);
  }
  // After a split or merger, a root with a digit added delivers something other than the plain share.
  const roots = distinct(entries, ({ root }) => root);
  const adjusted = new Set(roots.filter((root) => /\d$/.test(root) && roots.includes(root.slice(0, -1))));
  if (adjusted.size > 0) entries = keep(entries, reading, "adjusted-contract", ({ root }) => !adjusted.has(root ?? ""));
  return { entries, name };
}

function repeatsOptions(entries: readonly Entry[], { at }: Side): boolean {
  const settlement = (cells: string[]): string => (at.settlement === undefined ? "" : cells[at.settlement]);
  const options = new Set(
    entries.map(
      ({ quote, expiry, root, cells }) => `${root} ${settlement(cells)} ${expiry} ${quote.strike} ${quote.type}`,
    ),
  );
  return options.size < DISTINCT_SHARE * entries.length;
}

/** The entries of one snapshot, and its time. `stampOf` gives an entry's ISO date or date-time. */
export function selectSnapshot(
  all: Entry[],
  side: Side,
  stampOf: (entry: Entry) => string | undefined,
  tradesWeekends: boolean,
  reading: Reading,
): { entries: Entry[]; asOf: string } {
  const { asOf } = reading.stated;
  let entries = all;
  let stamps = distinct(all, stampOf);
  const dates = [...new Set(stamps.map(dateOf))];
  if (dates.length > 1) {
    if (!asOf || !dates.includes(dateOf(asOf))) {
      throw ambiguous(
        `The file holds several days (${someOf(dates)})${asOf ? `, but not ${dateOf(asOf)}` : ""}: set asOf to one of them, or columns.date to none if these are not the quotes' dates`,
        "asOf",
        dates,
      );
    }
    entries = keep(all, reading, "other-date", (entry) => stampOf(entry)?.startsWith(dateOf(asOf)) ?? false);
    stamps = distinct(entries, stampOf);
  }
  if (stamps.length > 1 && repeatsOptions(entries, side)) {
    const stamp = stamps.find((each) => asOf && hasTime(asOf) && instantOf(each) === instantOf(asOf));
    if (!stamp)
      throw ambiguous(`The file holds several snapshots (${someOf(stamps)}): set asOf to one of them`, "asOf", stamps);
    entries = keep(entries, reading, "other-time", (entry) => stampOf(entry) === stamp);
  }

  // Where they have types, the test of the reading refuses them.
  if (!entries[0].quote.type && repeatsOptions(entries, side))
    reading.note("The file lists most options more than once, as it would calls and puts, and all are fitted.");
  const stamp = stamps.at(-1);
  if (asOf && stamp && dateOf(stamp) !== dateOf(asOf))
    reading.note(`The file is stamped ${stamp}, and is taken as of ${asOf}.`);
  // The file's own time of day refines a date that the caller gave only to choose the day.
  if (asOf && (hasTime(asOf) || !stamp?.startsWith(asOf))) return { entries, asOf };
  if (!stamp) throw ambiguous("The file does not say when it was quoted: set asOf, such as asOf=2026-01-30", "asOf");
  const traded = tradesWeekends || asOf ? stamp : lastTradingStamp(stamp);
  if (traded !== stamp) reading.note(`The stamp ${stamp} falls on a weekend, so the quotes are taken as of ${traded}.`);
  return { entries, asOf: traded };
}
