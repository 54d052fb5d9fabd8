// The carry beside FX vols and swaption vols, which goes by other names than a share's and comes in other units.
import { ambiguous } from "../../../../core/tables/cells.ts";
import { InputError } from "../../../../errors.ts";
import { wordsOf } from "../meanings.ts";
import type { Reading } from "../reading.ts";

const RATE = "(rate|depo|deposit|yield|ir)";
const NAMES: [RegExp, string][] = [
  [/^((ccy|currency|fx)?pair|ccy|currency|cross)$/, "underlying"],
  [/^(fxspot|spot(rate|fx|mid))$/, "spot"],
  [/^((forward|fwd)?outright|(atm)?(forward|fwd|swap|par)(swap)?(rate|mid)?|atmf|atmf?(rate|strike))$/, "forward"],
  [new RegExp(`^(rd|rdom|(dom|domestic|quote|terms?)${RATE})$`), "rate"],
  [new RegExp(`^(rf|rfor|(for|foreign|base)${RATE})$`), "dividend yield"],
];
const POINTS = /^(forward|fwd|swap)?(points|pts|pips)$/;
/** Pairs below this are quoted to four decimals, and the yen to two. The rest differ from one to the next. */
const [HIGHEST_FOUR_DECIMALS, PIP, YEN_PIP] = [10, 1e-4, 1e-2];
/** Swap rates above the second are in percent, and those below the first are decimals. */
export const [SURELY_DECIMAL, SURELY_PERCENT] = [0.15, 0.5];
/** A grid of strikes may end below the forward, but not at a third of it. */
const FAR_ABOVE_STRIKES = 3;

/** Offsets in basis points reach this, and few swap rates in percent ever have. */
const HIGHEST_PERCENT = 49;

const plainName = (header: string): string =>
  wordsOf(header)
    .join("")
    .replace(/(pct|percent|bps?)$/, "");

/** The header by which the general reader knows this column. A rate may be named for one of the pair's currencies. */
export function carryHeader(header: string, pair = ""): string {
  const name = plainName(header);
  const own = new RegExp(`^([a-z]{3})${RATE}$`).exec(name)?.[1].toUpperCase();
  if (own && (pair.startsWith(own) || pair.endsWith(own))) return pair.startsWith(own) ? "dividend yield" : "rate";
  return NAMES.find(([pattern]) => pattern.test(name))?.[1] ?? header;
}

export const isForwardPoints = (header: string): boolean => POINTS.test(plainName(header));

export function outrightFrom(points: number, spot: number | undefined, underlying: string): number {
  if (spot === undefined)
    throw ambiguous("Forward points need the spot, which the file does not give: set spot", "spot");
  if (underlying.endsWith("JPY")) return spot + points * YEN_PIP;
  if (spot < HIGHEST_FOUR_DECIMALS) return spot + points * PIP;
  throw ambiguous(
    "The size of a forward point is not known: set underlying if the pair is against the yen, such as USDJPY, or else give outright forwards",
    "underlying",
  );
}

/** The refusal of a market that lacks its carry, in the words of an FX desk. */
export function lackOfRates(pair: string, { code, errors }: InputError): InputError {
  const [foreign, domestic] = [pair.slice(0, 3), pair.slice(3)];
  const message = `The strikes of ${pair} need its spot, the ${domestic} rate, and the ${foreign} rate or forwards: set spot, rate (${domestic}) and dividendYield (${foreign}), or give the columns "Spot", "${domestic} rate", and "${foreign} rate" or "Fwd points"`;
  return new InputError(
    code,
    message,
    errors.map((error) => ({ ...error, detail: message })),
  );
}

/** The factor that makes decimals of a file's swap rates or strikes, by the largest in the whole file. */
export function rateUnit(largest: number, saysPercent: boolean, reading: Reading): number {
  if (reading.options.strikeScale) return reading.options.strikeScale;
  if (largest > HIGHEST_PERCENT)
    throw ambiguous(
      `The strikes or swap rates reach ${largest}: set strikeAxis to offset-bp if they are offsets, or else strikeScale`,
      "strikeAxis",
      ["offset-bp"],
    );
  if (largest === 0 || (largest <= SURELY_DECIMAL && !saysPercent)) return 1;
  if (largest <= SURELY_PERCENT && !(saysPercent && largest > SURELY_DECIMAL)) {
    const message = `The swap rates reach ${largest}, which may be a decimal or percent: set strikeScale to 1, or to 0.01 for percent`;
    throw ambiguous(message, "strikeScale", ["1", "0.01"]);
  }
  reading.note("Swap rates are in percent.");
  return 0.01;
}

/** Beside strikes as decimals, bare forwards are in percent if both are said to be, or if they would lie far above every strike. */
export const unitBesideStrikes = (largest: number, largestStrike: number, areBothPercent: boolean): number =>
  areBothPercent || largest > FAR_ABOVE_STRIKES * largestStrike ? 0.01 : 1;
