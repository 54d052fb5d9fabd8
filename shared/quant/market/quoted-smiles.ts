// Gives strikes to vols that are quoted without them: by delta, as FX options are, or by offset, as swaptions are.
import { checkBudget } from "../../core/numerics/budget.ts";
import { rounded } from "../../core/numerics/statistics.ts";
import { faultAt, InputError, type Place } from "../../errors.ts";
import { type CarryCurve, carryCurve } from "./carry.ts";
import { givenCarry, missingCarry, ratesThrough } from "./curves.ts";
import { clockAt } from "./dates.ts";
import { type DeltaConvention, deltaConvention, isOnSpot, strikeAt, strikeRule } from "./deltas.ts";
import { tenorAsYears } from "./fit-range.ts";
import { withListedForwards } from "./listed-forwards.ts";
import { MAX_VOL, MAX_YEARS } from "./magnitudes.ts";
import type { Forward, PricingMarket, Quote, QuotedSmile, QuotedVol, QuotedWing } from "./market.ts";
import { smileButterflies } from "./strangles.ts";
import { BASIS_POINT, offsetName, rateAt } from "./swaps.ts";

export type ConventionName = "deltaType" | "atmType" | "butterfly";

/** A vol, or a difference of vols, and half its spread. */
interface Level {
  mid: number;
  half: number;
}

interface Pillar extends Level {
  /** Negative for a put. */
  delta: number | "atm";
}

type Refuse = (detail: string) => never;

/** A shift that is chosen is a whole number of these, and leaves at least one under the lowest strike. */
const SHIFT_STEP = 0.01;
/** Desks change to the forward delta after one year or after two. This allows for a two-year expiry that has rolled. */
const LONGEST_SPOT_DELTA = 2.05;

/** The `forwardDeltaAfter` that keeps the spot delta throughout. */
export const NEVER_FORWARD_DELTA = `${MAX_YEARS}Y`;
export const LONG_DELTA_DOUBT = `The expiries run past two years, where the forward delta is usual: set forwardDeltaAfter to the last tenor that has the spot delta, usually 1Y, or to ${NEVER_FORWARD_DELTA} if all have it`;

export const midOf = (vol: QuotedVol): number => (typeof vol === "number" ? vol : (vol.bid + vol.ask) / 2);

const levelOf = (vol: QuotedVol): Level => ({
  mid: midOf(vol),
  half: typeof vol === "number" ? 0 : (vol.ask - vol.bid) / 2,
});

const deltaName = (delta: number): string => `${rounded(100 * Math.abs(delta), 6)}${delta < 0 ? "P" : "C"}`;

/** The conventions without which these smiles have no strikes. */
export function conventionsNeeded(smiles: readonly QuotedSmile[], market: PricingMarket): ConventionName[] {
  const wings = smiles.flatMap(({ byDelta = [] }) => byDelta);
  const isOfRates = market.tenor !== undefined || smiles.some(({ byOffset }) => byOffset?.length);
  const hasAtm = smiles.some(({ atmVol }) => atmVol !== undefined);
  const needs = {
    deltaType: wings.length > 0 || (hasAtm && market.atmType === "delta-neutral"),
    atmType: hasAtm && !isOfRates,
    butterfly: wings.some(({ butterfly }) => butterfly !== undefined),
  };
  return (Object.keys(needs) as ConventionName[]).filter((name) => needs[name] && market[name] === undefined);
}

/** Few desks use the spot delta at five years, where its strikes lie far from those of the forward delta. */
export function isLongDeltaInDoubt({ smiles = [], deltaType, forwardDeltaAfter, asOf }: PricingMarket): boolean {
  if (!deltaType || !isOnSpot(deltaType) || forwardDeltaAfter) return false;
  const clock = clockAt(asOf);
  return smiles.some(
    ({ expiry, byDelta }, i) =>
      byDelta?.length && clock(tenorAsYears(expiry), ["market", "smiles", i, "expiry"]) > LONGEST_SPOT_DELTA,
  );
}

function isStructure({ delta, putVol, callVol, riskReversal, butterfly }: QuotedWing, refuse: Refuse): boolean {
  if ((putVol ?? callVol) !== undefined) return false;
  if (riskReversal === undefined || butterfly === undefined)
    refuse(`${rounded(100 * delta, 6)} delta needs a put's or a call's vol, or both a risk reversal and a butterfly`);
  return true;
}

/** The puts and calls that risk reversals and butterflies stand for. Their spreads are those of the three trades together. */
function fromStructures(
  wings: QuotedWing[],
  atm: Level,
  butterfliesOf: (wings: { delta: number; riskReversal: number; butterfly: number }[]) => number[],
): Pillar[] {
  const levels = wings
    .toSorted((a, b) => b.delta - a.delta)
    .map(({ delta, riskReversal = 0, butterfly = 0 }) => ({
      delta,
      skew: levelOf(riskReversal),
      fly: levelOf(butterfly),
    }));
  const flies = butterfliesOf(
    levels.map(({ delta, skew, fly }) => ({ delta, riskReversal: skew.mid, butterfly: fly.mid })),
  );
  return levels.flatMap(({ delta, skew, fly }, i) =>
    [-1, 1].map((sign) => ({
      delta: sign * delta,
      mid: atm.mid + flies[i] + (sign * skew.mid) / 2,
      half: atm.half + Math.abs(fly.half) + Math.abs(skew.half) / 2,
    })),
  );
}

function pillarsOf(
  { atmVol, byDelta = [] }: QuotedSmile,
  market: PricingMarket,
  convention: DeltaConvention,
  toTotal: number,
  refuse: Refuse,
): Pillar[] {
  const outright = byDelta.flatMap(({ delta, putVol, callVol }): Pillar[] => [
    ...(putVol === undefined ? [] : [{ delta: -delta, ...levelOf(putVol) }]),
    ...(callVol === undefined ? [] : [{ delta, ...levelOf(callVol) }]),
  ]);
  const structures = byDelta.filter((wing) => isStructure(wing, refuse));
  if (atmVol === undefined)
    return structures.length === 0 ? outright : refuse("Risk reversals and butterflies need the vol at the money");
  const atm = levelOf(atmVol);
  if (!convention.isNormal && atm.mid > MAX_VOL / 2)
    refuse(`${atm.mid} looks like percent. Vols are decimals: write ${rounded(atm.mid / 100, 6)}`);
  const wings = fromStructures(structures, atm, (quoted) => {
    if (market.butterfly !== "market" || quoted.length === 0) return quoted.map(({ butterfly }) => butterfly);
    if (convention.isNormal) refuse("Market strangles are quoted in Black's vols: set butterfly to smile");
    const vol = atm.mid * toTotal;
    const found = smileButterflies(
      convention,
      { k: strikeRule(convention, "atm", market.atmType)(vol), vol },
      quoted.map((wing) => ({
        ...wing,
        riskReversal: wing.riskReversal * toTotal,
        butterfly: wing.butterfly * toTotal,
      })),
    );
    return (
      found?.map((fly) => fly / toTotal) ??
      refuse("No smile has these risk reversals and market strangles: check their units, deltaType and butterfly")
    );
  });
  return [{ delta: "atm", ...atm }, ...outright, ...wings];
}

function quotesOf(smile: QuotedSmile, market: PricingMarket, carry: CarryCurve, place: Place): Quote[] {
  const { shift = 0, volType, atmType, deltaType } = market;
  const { line, byOffset = [] } = smile;
  const refuse: Refuse = (detail) => {
    if (line === undefined) throw faultAt(place, detail, "invalid-market");
    throw new InputError("invalid-market", `Line ${line}: ${detail}`, ["market"]);
  };
  const expiry = tenorAsYears(smile.expiry);
  const years = carry.years(expiry, [...place, "expiry"]);
  const forward = carry.forwardAt(years);
  if (forward === undefined) throw missingForward(market, smile);
  const quote = (pillar: string, strike: number, { mid, half }: Level): Quote => {
    if (!(mid > 0)) refuse(`The vol at ${pillar} comes to ${rounded(mid, 6)}, and must be above 0`);
    const vols = half === 0 || half >= mid ? { impliedVol: mid } : { bidVol: mid - half, askVol: mid + half };
    return { expiry, strike, ...vols, pillar, line };
  };

  const isNormal = volType === "normal";
  const needsSpot = deltaType && isOnSpot(deltaType) && market.spot === undefined;
  if (needsSpot) throw new InputError("missing-carry", "A spot delta needs the spot: give spot", ["market", "spot"]);
  const convention = deltaConvention(carry, years, isNormal, market);
  const toTotal = Math.sqrt(years) / (isNormal ? forward + shift : 1);
  const byDelta = pillarsOf(smile, market, convention, toTotal, refuse).map((pillar) => {
    const name = pillar.delta === "atm" ? "ATM" : deltaName(pillar.delta);
    const k = strikeRule(convention, pillar.delta, atmType)(pillar.mid * toTotal);
    if (Number.isNaN(k) && pillar.mid > 0)
      refuse(
        `No strike has the delta ${name} at a vol of ${rounded(pillar.mid, 6)}: check the vol's unit and deltaType`,
      );
    return quote(name, strikeAt(forward, k, shift), pillar);
  });
  const offsets = byOffset.map(({ offsetBp, vol }) => {
    return quote(offsetName(offsetBp), rateAt(forward, offsetBp), levelOf(vol));
  });
  return [...byDelta, ...offsets];
}

function missingForward({ tenor }: PricingMarket, { expiry, byOffset }: QuotedSmile): InputError {
  const when = typeof expiry === "number" ? `${rounded(expiry, 4)} years` : expiry;
  if (tenor === undefined && !byOffset?.length) return missingCarry("forward", expiry);
  const message = `The forward swap rate at ${when} is not known: give each expiry's forward, or tenor with rate or rateCurve`;
  return new InputError("missing-carry", message, ["market", "forwards"]);
}

/**
 * The market's forwards, and then the smiles' own. A swap with neither takes the forward that the rates give it, at the
 * others' gap to them. Its strikes hang on that forward, so with no rates it is refused.
 */
function forwardsOf(market: PricingMarket, smiles: readonly QuotedSmile[]): readonly Forward[] | undefined {
  const clock = clockAt(market.asOf);
  const listed = smiles.map(({ expiry }, i) => {
    const time = tenorAsYears(expiry);
    return { expiry: time, years: clock(time, ["market", "smiles", i, "expiry"]) };
  });
  const forwards = new Map(
    withListedForwards(market, listed, clock).forwards?.map((each, i) => [
      clock(each.expiry, ["market", "forwards", i, "expiry"]),
      each,
    ]),
  );
  const lacking: { smile: QuotedSmile; expiry: Forward["expiry"]; years: number }[] = [];
  smiles.forEach((smile, i) => {
    const { expiry, years } = listed[i];
    const stated = forwards.get(years);
    const forward = stated?.forward ?? smile.forward;
    if (forward !== undefined) forwards.set(years, { expiry, annuity: smile.annuity, ...stated, forward });
    else if (market.tenor !== undefined) lacking.push({ smile, expiry, years });
  });
  const { swapRate = () => undefined } = givenCarry({ ...market, forwards: undefined, shift: 0 }, clock);
  const forwardAt = ratesThrough(
    Array.from(forwards, ([years, { forward }]) => ({ years, forward })),
    swapRate,
  );
  for (const { smile, expiry, years } of lacking) {
    if (!forwards.has(years) && swapRate(years) === undefined) throw missingForward(market, smile);
    forwards.set(years, {
      expiry,
      annuity: smile.annuity,
      forward: forwardAt(years) as number,
      ...forwards.get(years),
    });
  }
  return forwards.size > 0 ? [...forwards.values()] : undefined;
}

/**
 * Normal vols mean the same under any shift, so one is chosen where strikes reach zero and none is given. With SABR's
 * beta at 0 the fit does not depend on it either.
 */
function shiftFor(market: PricingMarket, smiles: readonly QuotedSmile[]): number | undefined {
  if (market.shift !== undefined || market.volType !== "normal") return market.shift;
  const least = (values: number[]): number => values.reduce((low, value) => Math.min(low, value), Infinity);
  const offset = least([0, ...smiles.flatMap(({ byOffset = [] }) => byOffset.map(({ offsetBp }) => offsetBp))]);
  const lowest = Math.min(
    least((market.forwards ?? []).map(({ forward }) => forward)) + offset * BASIS_POINT,
    least((market.quotes ?? []).map(({ strike }) => strike)),
  );
  return lowest < BASIS_POINT ? rounded(SHIFT_STEP * (Math.ceil(-lowest / SHIFT_STEP) + 1), 12) : undefined;
}

/** The market with its smiles turned into quotes, which follow any that it has. */
export function withStrikes<Given extends PricingMarket>(given: Given): Given & { quotes: Quote[] } {
  const { smiles = [], quotes = [] } = given;
  const missing = conventionsNeeded(smiles, given);
  if (missing.length > 0) {
    const message = `These vols have no strikes until their conventions are known: give ${missing.join(", ")}`;
    throw new InputError("invalid-market", message, ["market", missing[0]]);
  }
  if (isLongDeltaInDoubt(given))
    throw new InputError("invalid-market", LONG_DELTA_DOUBT, ["market", "forwardDeltaAfter"]);
  const market = { ...given, smiles: undefined, forwards: forwardsOf(given, smiles) };
  market.shift = shiftFor(market, smiles);
  const carry = carryCurve(market);
  const placed = smiles.flatMap((smile, i) => {
    checkBudget();
    return quotesOf(smile, market, carry, ["market", "smiles", i]);
  });
  return { ...market, quotes: [...quotes, ...placed] };
}
