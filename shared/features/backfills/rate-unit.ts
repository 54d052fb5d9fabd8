// Each file is read alone, and a day of low rates in percent looks like decimals. Only the other files can show that.
import { ambiguous } from "../../core/tables/cells.ts";
import { bareRateUnitOf, RATE_UNITS, type RateUnit } from "../../quant/market/files/rate-columns.ts";
import type { Market } from "../../quant/market/market.ts";

/** A file whose own markets differ has been judged as a whole, and has none. */
export function sharedRateUnit(markets: readonly Market[]): RateUnit | undefined {
  const units = new Set(markets.flatMap((market) => bareRateUnitOf(market) ?? []));
  return units.size === 1 ? [...units][0] : undefined;
}

/** Either side may be the one that was misread, so nothing is fitted until the caller says. */
export function checkRateUnits(days: readonly { underlying: string; asOf: string; rateUnit?: RateUnit }[]): void {
  const [decimal, percent] = RATE_UNITS.map((unit) => days.find(({ rateUnit }) => rateUnit === unit));
  if (!decimal || !percent) return;
  const message = `Rates and yields with no unit look like percent for ${percent.underlying} on ${percent.asOf}, and like decimals for ${decimal.underlying} on ${decimal.asOf}: set rateUnit, or backfill the files of each unit apart`;
  throw ambiguous(message, "rateUnit", RATE_UNITS);
}
