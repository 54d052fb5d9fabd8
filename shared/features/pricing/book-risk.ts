// The risk that a request asks for, as studies, and their results in the reply.
import { faultAt } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import type { Estimate } from "../../quant/pricers/monte-carlo/estimate.ts";
import { changeStudy } from "../../quant/risk/change.ts";
import type { RiskResult } from "../../quant/risk/gather.ts";
import { greekStudies, rhoStudy, thetaStudy } from "../../quant/risk/greeks.ts";
import { ladderStudies, vegaStudies } from "../../quant/risk/quote-risk.ts";
import { liveTrades, type Study } from "../../quant/risk/sensitivity.ts";
import type { BookSpec, ReadBook } from "./book.ts";
import { hasPrevious, readEarlier } from "./book-earlier.ts";
import { type BookQuotes, quotesOf } from "./book-quotes.ts";
import type { Greeks, SimulatedPrice, Simulation, Total } from "./book-result-schemas.ts";

export interface RiskPlan {
  /** A shard makes only its own. */
  studies: (() => Study)[];
  /** For each asset, if any risk goes through a refit. */
  quotes: BookQuotes[];
}

export const allStudies = ({ studies }: RiskPlan): Study[] => studies.map((make) => make());

const ZERO: Estimate = { value: 0, standardError: 0 };
/** A vol shift may take this share off the usual quoted vol. Nearer to zero, the wings would have none left. */
const LARGEST_FALL = 0.8;

/** Either list alone makes a ladder, at no shift in the other. */
function ladderOf({ risk: { spotShifts = [], volShifts = [] } = {} }: BookSpec): number[][] {
  if (spotShifts.length + volShifts.length === 0) return [[], []];
  return [spotShifts, volShifts].map((shifts) => (shifts.length > 0 ? [...new Set(shifts)] : [0]));
}

export async function planRisk(spec: BookSpec, book: ReadBook, services: Services): Promise<RiskPlan> {
  const { greeks, risk = {}, underlyings } = spec;
  const [spotShifts, volShifts] = ladderOf(spec);
  const horizonOf = (asset: number): number =>
    Math.max(0, ...liveTrades(book, asset).map((i) => book.trades[i].payoff.expiry));
  const refitted = risk.vegaByExpiry || volShifts.some(Boolean) ? underlyings : [];
  const quotes = await Promise.all(
    refitted.map((source, i) => quotesOf(source, book.assets[i], horizonOf(i), services)),
  );
  const lowest = Math.min(...quotes.map(({ level }) => level));
  if (volShifts.some((shift) => -shift > LARGEST_FALL * lowest))
    throw faultAt(
      ["risk", "volShifts"],
      `the usual quoted vol is ${lowest.toPrecision(3)}, and a shift may take at most ${LARGEST_FALL} of it away`,
    );
  const studies = [
    greeks ? greekStudies(book) : [],
    risk.rho ? rhoStudy(book) : [],
    risk.theta ? thetaStudy(book) : [],
    risk.vegaByExpiry ? quotes.flatMap((each, asset) => vegaStudies(book, asset, each)) : [],
    ladderStudies(book, spotShifts, volShifts, (asset) => quotes[asset]),
  ];
  const change = hasPrevious(spec) ? [() => changeStudy(book.assets, readEarlier(spec, book))] : [];
  return { studies: [...studies.flat().map((study) => () => study), ...change], quotes };
}

/** The priced book, with its risk. A trade that has ended has none. */
export function withRisk(
  priced: Simulation,
  { underlyings }: BookSpec,
  book: ReadBook,
  { quotes }: RiskPlan,
  results: readonly RiskResult[],
): Simulation {
  const prices = priced.prices.map((price): SimulatedPrice => ({ ...price }));
  const total = { ...priced.total } as Total;
  const greeksIn = (figures: SimulatedPrice | Total, asset: number, isAlone: boolean): Greeks => {
    if (isAlone) return figures;
    const name = underlyings[asset].name as string;
    figures.byUnderlying ??= Object.create(null) as Record<string, Greeks>;
    figures.byUnderlying[name] ??= {};
    return figures.byUnderlying[name];
  };

  for (const { measure, total: estimate, byTrade } of results) {
    switch (measure.name) {
      case "delta":
      case "gamma":
      case "vega":
      case "quoteVega":
        greeksIn(total, measure.asset, underlyings.length === 1)[measure.name] = estimate;
        book.trades.forEach(({ underlying: { assets } }, i) => {
          if (assets.includes(measure.asset))
            greeksIn(prices[i], measure.asset, assets.length === 1)[measure.name] = byTrade.get(i) ?? ZERO;
        });
        break;
      case "rho":
      case "theta":
        total[measure.name] = estimate;
        for (const [i, price] of prices.entries()) price[measure.name] = byTrade.get(i) ?? ZERO;
        break;
      case "vegaByExpiry": {
        const { expiry, years } = quotes[measure.asset].surface.slices[measure.expiry];
        total.vegaByExpiry ??= [];
        total.vegaByExpiry.push({ underlying: underlyings[measure.asset].name, expiry, years, ...estimate });
        break;
      }
      case "ladder": {
        const { spotShift, volShift } = measure;
        total.ladder ??= [];
        total.ladder.push({
          spotShift,
          volShift,
          price: total.price + estimate.value,
          standardError: estimate.standardError,
        });
        break;
      }
      case "change":
        total.change = { ...total.change, [measure.part]: estimate } as Total["change"];
        for (const [i, price] of prices.entries())
          price.change = { ...price.change, [measure.part]: byTrade.get(i) ?? ZERO } as Total["change"];
    }
  }
  return { ...priced, prices, total, sticky: "moneyness" };
}
