// What a caller states holds for every market, so it is checked against what the markets say of themselves.
import { dateOf } from "../../core/tables/iso-dates.ts";
import { faultAt } from "../../errors.ts";
import { plainName } from "../../quant/market/files/selection.ts";
import { type PricingMarket, UNNAMED } from "../../quant/market/market.ts";

/** The name, date and tenor that all of a file's markets share, as far as it gives them. */
type Labels = Pick<PricingMarket, "underlying" | "asOf" | "tenor">;

/** What a file says when nothing overrides it. */
export interface OwnFacts extends Labels {
  hasSpot: boolean;
}

const LABELS = {
  underlying: (name: string): string | undefined => (name === UNNAMED ? undefined : plainName(name)),
  asOf: dateOf,
  tenor: (tenor: string): string => tenor,
};
const FIELDS = Object.keys(LABELS) as (keyof Labels)[];

const labelOf = (labels: Labels | undefined, field: keyof Labels): string | undefined =>
  labels?.[field] && LABELS[field](labels[field]);
const distinct = (all: readonly (Labels | undefined)[], field: keyof Labels): string[] => [
  ...new Set(all.flatMap((each) => labelOf(each, field) || [])),
];

/** What to state for a second reading that shows a file's own facts, if any of them could be overridden unawares. */
export function withoutOverrides(stated: PricingMarket = {}, hasOtherFiles: boolean): PricingMarket | undefined {
  const relabels = hasOtherFiles && FIELDS.some((field) => stated[field]);
  const dropped: string[] = relabels ? [...FIELDS, "spot"] : ["spot"];
  if (!relabels && stated.spot === undefined) return undefined;
  return Object.fromEntries(Object.entries(stated).filter(([field]) => !dropped.includes(field)));
}

export function ownFactsOf(markets: readonly Pick<PricingMarket, keyof Labels | "spot">[]): OwnFacts {
  const shared = FIELDS.map((field) => [field, distinct(markets, field)] as const).filter(
    ([, all]) => all.length === 1,
  );
  return {
    ...Object.fromEntries(shared.map(([field, [only]]) => [field, only])),
    hasSpot: markets.some(({ spot }) => spot !== undefined),
  };
}

/** Where files differ in a stated name, date or tenor, it picks among them. Carry that cannot hold for all is refused. */
export function daysAsStated<Day extends Labels & { own?: OwnFacts }>(all: Day[], stated: PricingMarket = {}): Day[] {
  const owns = all.map(({ own }) => own);
  const picking = FIELDS.filter((field) => stated[field] && distinct(owns, field).length > 1);
  const days = all.filter(({ own }) =>
    picking.every((field) => [undefined, labelOf(stated, field)].includes(labelOf(own, field))),
  );
  const [hasUnderlyings, hasDates, hasTenors] = FIELDS.map((field) => distinct(days, field).length > 1);
  const refused = {
    spot: stated.spot !== undefined && (hasUnderlyings || hasDates) && days.some(({ own }) => own?.hasSpot),
    forwards: stated.forwards?.length && (hasUnderlyings || hasDates || hasTenors),
    dividends: stated.dividends?.length && hasUnderlyings,
  };
  for (const [field, isRefused] of Object.entries(refused))
    if (isRefused)
      throw faultAt(
        ["market", field],
        `It cannot hold for ${days.length} different markets: leave it out, or pick one with underlying and asOf`,
      );
  return days;
}
