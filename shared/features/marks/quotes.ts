// Each fitted quote as a trader reads it: with its type, its prices and its delta.
import { checkBudget } from "../../core/numerics/budget.ts";
import { conventionsOf, deltaConvention, quotedDelta } from "../../quant/market/deltas.ts";
import { optionCarry } from "../../quant/market/swaps.ts";
import { earlyValuer } from "../../quant/pricers/pde/american.ts";
import { priceAtVol } from "../../quant/pricers/smiles/at-vol.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { carryDoubts } from "../pricing/doubts.ts";
import { carryOf } from "../pricing/source.ts";
import type { QuoteMark, QuoteMarks, QuoteMarksQuery } from "./schemas.ts";

const UNDISCOUNTED: Warning = {
  code: "undiscounted",
  message:
    "The market gave no interest rate, so these prices are paid at expiry: multiply them by your discount factor, or for swaptions by the annuity",
};

const NO_GREEKS = { delta: 0, gamma: 0, vega: 0, timeSlope: 0 };

export function quoteMarksOf(calibration: Calibration, query: QuoteMarksQuery): QuoteMarks {
  const { id, underlying, asOf, model, volType, shift = 0, forwards, fit, quotes = [] } = calibration;
  const conventions = conventionsOf(query, calibration);
  const { deltaType, forwardDeltaAfter } = conventions;
  const { offset = 0, limit = Infinity } = query;
  const isNormal = volType === "normal";
  const hasRate = forwards.every(({ discount, annuity }) => (calibration.tenor ? annuity : discount) !== undefined);
  const isAmerican = calibration.exercise === "american" && hasRate;
  const carry = optionCarry(carryOf(calibration));
  let end = 0;
  const data = forwards.flatMap(({ years, forward, annuity, discount: factor }, i) => {
    const discount = (calibration.tenor ? annuity : factor) ?? 1;
    const start = end;
    end += fit.byExpiry[i].quotesUsed;
    const convention = deltaConvention(carry, years, isNormal, conventions);
    const earlyExercise = isAmerican ? earlyValuer(undefined, { underlying: carry.underlyingTo(years) }) : undefined;
    return quotes.slice(Math.max(start, offset), Math.min(end, offset + limit)).map((quote): QuoteMark => {
      const { strike, marketVol, modelVol, type = strike < forward ? "put" : "call" } = quote;
      checkBudget();
      const sign = type === "call" ? 1 : -1;
      const point = { forward: forward + shift, k: Math.log((strike + shift) / (forward + shift)), years, isNormal };
      const priceAt = (vol: number): number => {
        const price = vol > 0 ? priceAtVol(point, vol) : 0;
        // As the calibration took it out of the quotes. No Greek of it is wanted.
        const early = earlyExercise?.({ sign, strike: Math.exp(point.k) }, { price, ...NO_GREEKS }).price ?? 0;
        return discount * (point.forward * (price + Math.max(early, 0)) + Math.max(sign * (forward - strike), 0));
      };
      const totalVol = (modelVol * Math.sqrt(years)) / (isNormal ? point.forward : 1);
      const delta = quotedDelta(convention, sign, point.k, Math.max(totalVol, Number.MIN_VALUE));
      // V8 is several times slower to add fields after a spread.
      return Object.assign({}, quote, { type, marketPrice: priceAt(marketVol), modelPrice: priceAt(modelVol), delta });
    });
  });
  const warnings = [...carryDoubts(calibration), ...(hasRate ? [] : [UNDISCOUNTED])];
  const { spot, tenor } = calibration;
  return {
    calibrationId: id,
    underlying,
    asOf,
    model,
    volType,
    spot,
    tenor,
    deltaType,
    forwardDeltaAfter,
    forwards,
    data,
    warnings,
  };
}
