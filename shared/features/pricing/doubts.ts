// What a calibration's summary gives reason to doubt in a price made from it.

import { rounded } from "../../core/numerics/statistics.ts";
import { timeText } from "../../core/tables/data-table.ts";
import { listed } from "../../errors.ts";
import type { Warning, WarningCode } from "../../warnings/catalogue.ts";
import { MOST, spreadAdvice, volText } from "../calibrations/fit-summary.ts";
import type { Calibration } from "../calibrations/schemas.ts";

/** An option, or whatever strike and date matter to an instrument. */
export interface PricedPoint {
  years: number;
  /** ln(strike / forward), both with any shift. */
  logMoneyness: number;
}

type FittedExpiry = Calibration["fit"]["byExpiry"][number] & { forward: number };

/** Plain data, so that a job can keep it. */
export interface FitDoubts extends Pick<Calibration, "model" | "shift" | "volType" | "exercise"> {
  expiries: FittedExpiry[];
}

/** One fitted expiry, in log-moneyness. */
interface Neighbour {
  years: number;
  lowest: number;
  highest: number;
  misses: { from: number; to: number; text: string }[];
}

const ABOUT_CARRY: readonly WarningCode[] = [
  "unusual-rate",
  "uncertain-rate",
  "carry-contradicts-parity",
  "implied-spot",
  "implied-dividends",
];
/** An expiry within this share of a fitted one is judged by that one alone. */
const SAME_EXPIRY = 1e-3;
/** The quotes say little of an expiry that is under half the first of theirs, and over a week before it. */
const FAR_BEFORE = { share: 0.5, years: 7 / 365 };
/** A strike this near a quoted one, in log-moneyness, is that strike. */
const SAME_STRIKE = 1e-9;
/** As a share of the quoted range. The strike of a quoted delta moves about so far with the error of a good fit. */
const AT_THE_EDGE = 0.01;

export function repeated({ warnings }: Calibration, codes: readonly WarningCode[]): Warning[] {
  return warnings.flatMap(({ code, message }) =>
    codes.includes(code) ? { code, message: `From the calibration: ${message}` } : [],
  );
}

export const carryDoubts = (calibration: Calibration): Warning[] => repeated(calibration, ABOUT_CARRY);

export function fitDoubts({ model, shift, volType, exercise, fit, forwards }: Calibration): FitDoubts {
  return {
    model,
    shift,
    volType,
    exercise,
    expiries: fit.byExpiry.map((own, i) => ({ ...own, forward: forwards[i].forward })),
  };
}

function neighbourOf(own: FittedExpiry, { shift = 0, volType }: FitDoubts): Neighbour {
  const { expiry, years, forward, lowestStrike, highestStrike, withinSpread, quotesUsed } = own;
  if (lowestStrike === undefined || highestStrike === undefined) {
    // Release 0.1.0 kept only the share inside the spreads.
    const everywhere = { from: -Infinity, to: Infinity, text: `at ${timeText(expiry)} it is outside most spreads` };
    return { years, lowest: -Infinity, highest: Infinity, misses: (withinSpread ?? 1) < MOST ? [everywhere] : [] };
  }
  const placeOf = (strike: number): number => Math.log((strike + shift) / (forward + shift));
  const [lowest, highest] = [placeOf(lowestStrike), placeOf(highestStrike)];
  const halfGap = (highest - lowest) / Math.max(2 * (quotesUsed - 1), 1) + SAME_STRIKE;
  const misses = (own.misses ?? []).map(({ fromStrike, toStrike, error }) => {
    const edge = withinSpread === undefined ? "marks" : error > 0 ? "asks" : "bids";
    const side = `${volText(Math.abs(error), volType === "normal")} ${error > 0 ? "above" : "below"} the ${edge}`;
    return {
      from: fromStrike === lowestStrike ? -Infinity : placeOf(fromStrike) - halfGap,
      to: toStrike === highestStrike ? Infinity : placeOf(toStrike) + halfGap,
      text: `at ${timeText(expiry)}, strikes ${rounded(fromStrike, 6)} to ${rounded(toStrike, 6)}, it averages ${side}`,
    };
  });
  return { years, lowest, highest, misses };
}

/** A point is judged by the fitted expiries on either side of it, at the same number of standard deviations. */
export function neighboursAt(doubts: FitDoubts, years: number): Neighbour[] {
  const later = doubts.expiries.find((each) => each.years >= years * (1 - SAME_EXPIRY));
  const earlier = doubts.expiries.findLast((each) => each.years <= years * (1 + SAME_EXPIRY));
  return [earlier, later].flatMap((each) => (each ? neighbourOf(each, doubts) : []));
}

const placeAt = (neighbour: Neighbour, { years, logMoneyness }: PricedPoint): number =>
  logMoneyness * Math.sqrt(neighbour.years / years);

export function isQuoted(neighbours: readonly Neighbour[], point: PricedPoint): boolean {
  return neighbours.some((each) => {
    const k = placeAt(each, point);
    const margin = AT_THE_EDGE * (each.highest - each.lowest) + SAME_STRIKE;
    return k >= each.lowest - margin && k <= each.highest + margin;
  });
}

export function doubtsNear(doubts: FitDoubts, points: readonly PricedPoint[]): Warning[] {
  const { model, volType, expiries } = doubts;
  const missed = new Set<string>();
  let [doubted, unquoted] = [0, 0];
  let neighbours: Neighbour[] = [];
  points.forEach((point, i) => {
    if (point.years !== points[i - 1]?.years) neighbours = neighboursAt(doubts, point.years);
    let isDoubted = false;
    for (const neighbour of neighbours) {
      const k = placeAt(neighbour, point);
      for (const { from, to, text } of neighbour.misses) {
        if (k < from || k > to) continue;
        missed.add(text);
        isDoubted = true;
      }
    }
    doubted += Number(isDoubted);
    unquoted += Number(!isQuoted(neighbours, point));
  });

  const some = (count: number): string =>
    points.length === 1 ? "this strike" : `${count} of these ${points.length} strikes`;
  const warnings: Warning[] = [];
  if (doubted > 0) {
    const message = `The model misses the quotes near ${some(doubted)}: ${listed([...missed])}${spreadAdvice(model, volType === "normal")}`;
    warnings.push({ code: "misfit-nearby", message });
  }
  if (unquoted > 0) {
    const message = `The fitted quotes do not reach as far from the money as ${some(unquoted)}, so the model's own wings set the vol there`;
    warnings.push({ code: "beyond-quoted-strikes", message });
  }
  const [first] = expiries;
  const earliest = points.reduce((least, { years }) => Math.min(least, years), Infinity);
  if (earliest < Math.min(FAR_BEFORE.share * first.years, first.years - FAR_BEFORE.years)) {
    const message = `The calibration's quotes begin at ${rounded(first.years, 3)} years, and this request has an expiry at ${rounded(earliest, 3)}: so far before them, the model alone sets the level and the skew`;
    warnings.push({ code: "before-first-expiry", message });
  }
  return warnings;
}

/** Such a calibration took Black-Scholes's early exercise out of its quotes, and only the same gives them back. */
export const isFittedToAmerican = ({ doubts }: { doubts?: FitDoubts }): boolean => doubts?.exercise === "american";
