// Which of an underlying's calibrations are its history, and which are what-ifs. The console runs this too.
import { countBelow, groupBy } from "../../core/numerics/lists.ts";
import { DAY_MS, dateOf, instantOf } from "../../core/tables/iso-dates.ts";

interface Point {
  id: string;
  asOf: string;
  settings?: object;
  whatIf?: boolean;
}

/** Those with the settings that the most times have. A tie goes to the settings that came first. */
function usual<Fit extends Point>(oldestFirst: readonly Fit[]): Fit[] {
  const times = (some: Fit[]): number => new Set(some.map(({ asOf }) => asOf)).size;
  const alike = groupBy(oldestFirst, ({ settings }) => JSON.stringify(settings));
  return [...alike.values()].sort((a, b) => times(b) - times(a))[0] ?? [];
}

/** Nights no further apart than this are one run of marks, across weekends, holidays and a night that failed. */
const LONGEST_GAP_MS = 7 * DAY_MS;

const dayOf = ({ asOf }: Point): number => instantOf(dateOf(asOf));

/** Makes the test of whether a fit's date has a night, or lies within a run of them. */
function amongNights(nights: readonly Point[]): (fit: Point) => boolean {
  const days = nights.map(dayOf).sort((a, b) => a - b);
  return (fit) => {
    const next = countBelow(days, dayOf(fit));
    return days[next] === dayOf(fit) || days[next] - days[next - 1] <= LONGEST_GAP_MS;
  };
}

/**
 * One point for each time, oldest first. Where nights run, they alone are the marks. Elsewhere a time has its first fit
 * with the usual settings that is no what-if. `stored` holds every calibration, newest first, and `nights` those of
 * nightly runs and backfills.
 */
export function historyLine<Fit extends Point>(stored: readonly Fit[], nights: readonly Fit[]): Fit[] {
  const isAmongNights = amongNights(nights);
  const others = usual(stored.filter(({ whatIf }) => !whatIf).reverse()).filter((fit) => !isAmongNights(fit));
  const byTime = groupBy([...nights, ...others], ({ asOf }) => instantOf(asOf));
  return [...byTime].sort(([a], [b]) => a - b).map(([, [first]]) => first);
}

/** A point's own codes and then those of its marks, each once. */
export const warningCodesOf = ({
  warnings = [],
  markWarnings = [],
}: Partial<Record<"warnings" | "markWarnings", readonly string[]>>): string[] => [
  ...new Set([...warnings, ...markWarnings]),
];

/** For captions. */
export const LINE_RULE =
  "the nights, and where none run, each date's first fit with the usual settings that is no what-if";
