import { readBook } from "../../shared/features/pricing/book.ts";
import type { Instrument } from "../../shared/features/pricing/instrument-schemas.ts";
import type { PricingMarket } from "../../shared/quant/market/market.ts";
import type { ParameterSet } from "../../shared/quant/models/parameters.ts";
import type { Book } from "../../shared/quant/pricers/monte-carlo/book.ts";

/** A book on one model, for the engine alone, with no job around it. */
export function plainBook(
  model: string,
  parameters: ParameterSet,
  market: Pick<PricingMarket, "spot" | "rate" | "dividendYield">,
  instruments: Instrument[],
): Book {
  const underlyings = [{ model, parameters, market, expiries: [], warnings: [], pointer: "", fixings: [] }];
  return readBook({ underlyings, instruments });
}
