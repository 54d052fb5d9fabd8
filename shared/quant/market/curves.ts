import { clamp, rounded } from "../../core/numerics/statistics.ts";
import { timeText } from "../../core/tables/data-table.ts";
import { hasTime } from "../../core/tables/iso-dates.ts";
import { faultAt, InputError, type Place } from "../../errors.ts";
import type { Clock } from "./dates.ts";
import { carryFault, MIN_YEARS } from "./magnitudes.ts";
import type { Forward, PricingMarket } from "./market.ts";
import { isOfRate } from "./shift.ts";
import type { Expiry } from "./surface.ts";
import { swapLength, swapOn } from "./swap-rate.ts";

/** What is known of the carry at one time. */
export interface CarryNode {
  years: number;
  forward?: number;
  discount?: number;
}

/** Undefined where the market says nothing. */
export type Curve = (years: number) => number | undefined;

export interface CashDividend {
  years: number;
  amount: number;
}

/** The carry as the caller stated it. */
export interface GivenCarry {
  /** The entries of `forwards`, by years. */
  nodes: Map<number, CarryNode & Forward>;
  /** From `rate` or `rateCurve`. */
  discount: Curve;
  /** Only for swaptions: the forward that `discount` gives their swap, with the shift. */
  swapRate?: Curve;
  isOfRate: boolean;
  /** Today's value of delivery at a later time: spot less the dividends until then. */
  prepaidForward(years: number, discount: Curve): number | undefined;
  dividends: CashDividend[];
  /** Whether the dividends were implied, so that more are to come after the last expiry. */
  isOpenEnded: boolean;
  /** Today's value of the dividends that go ex by a time; NaN if they cannot be discounted. */
  dividendValue(years: number, discount: Curve): number;
}

interface Point {
  years: number;
  value: number;
}

const HOUR = 1 / (365 * 24);
/** In years: more than the rounding of any time, and less than the second by which two times can differ. */
export const MOMENT = 1e-9;

const byYears = (a: { years: number }, b: { years: number }): number => a.years - b.years;

/** Linear between points; beyond them it goes on at the slope from the first to the last, which noise moves least. */
function interpolate(points: readonly Point[], years: number): number {
  let [left, right] = [points[0], points[points.length - 1]];
  if (left === right) return left.value;
  if (years > left.years && years < right.years) {
    const next = points.findIndex((point) => point.years >= years);
    [left, right] = [points[next - 1], points[next]];
  }
  return left.value + ((right.value - left.value) * (years - left.years)) / (right.years - left.years);
}

/** One point gives no slope, so it serves only at its own time. */
const reaches = (points: readonly Point[], years: number): boolean =>
  points.length > 1 || Math.abs(years - points[0].years) < HOUR;

export function discountFromRates({ rate, rateCurve }: PricingMarket, clock: Clock): Curve {
  if (!rateCurve?.length) return (years) => (rate === undefined ? undefined : Math.exp(-rate * years));
  if (rate !== undefined)
    throw new InputError("invalid-market", "Give rate or rateCurve, not both", ["market", "rate"]);
  const rates = new Map<number, number>();
  const points = rateCurve.flatMap((point, i) => {
    const place: Place = ["market", "rateCurve", i, "expiry"];
    const years = clock(point.expiry, place);
    // Curves often begin with today, which discounts nothing.
    if (years === 0 && rateCurve.some(({ expiry }) => clock(expiry, place) > 0)) return [];
    if (years < MIN_YEARS) throw faultAt(place, "It must lie after asOf", "invalid-market");
    if ((rates.get(years) ?? point.rate) !== point.rate)
      throw faultAt(place, `Two different rates are given for ${timeText(point.expiry)}: keep one`, "invalid-market");
    rates.set(years, point.rate);
    return { years, value: -point.rate * years };
  });
  points.push({ years: 0, value: 0 });
  points.sort(byYears);
  return (years) => Math.exp(interpolate(points, years));
}

/** A share goes ex as its date begins, and so before whatever else falls on that date, even if that has been rounded. */
export function yearsToEx(exDate: Expiry, clock: Clock, place: Place): number {
  const years = clock(exDate, place);
  return (typeof exDate === "string" && !hasTime(exDate) ? clock(`${exDate}T00:00`, place) : years) - MOMENT;
}

export function givenCarry(market: PricingMarket, clock: Clock): GivenCarry {
  const { spot, dividendYield } = market;
  const nodes = new Map<number, CarryNode & Forward>();
  market.forwards?.forEach(({ expiry, forward, discount }, i) => {
    const place: Place = ["market", "forwards", i, "expiry"];
    const years = clock(expiry, place);
    const twin = nodes.get(years);
    if (twin && (twin.forward !== forward || twin.discount !== discount)) {
      throw new InputError("invalid-market", `Two different forwards are given for ${expiry}: keep one`, place);
    }
    if (years >= MIN_YEARS) nodes.set(years, { expiry, years, forward, discount });
  });
  const dividends = (market.dividends ?? [])
    .map(({ exDate, amount }, i) => ({ years: yearsToEx(exDate, clock, ["market", "dividends", i, "exDate"]), amount }))
    .filter(({ years }) => years > 0);

  const valuesUnder = new Map<Curve, number[]>();
  function dividendValue(years: number, discount: Curve): number {
    const values =
      valuesUnder.get(discount) ?? dividends.map((each) => each.amount * (discount(each.years) ?? Number.NaN));
    valuesUnder.set(discount, values);
    return values.reduce((sum, value, i) => (dividends[i].years <= years ? sum + value : sum), 0);
  }

  function prepaidForward(years: number, discount: Curve): number | undefined {
    if (spot === undefined || (dividendYield === undefined && !market.dividends)) return undefined;
    const value = spot - dividendValue(years, discount);
    if (value <= 0) {
      const message = "The dividends are worth more than the spot: give each amount per share, in the spot's currency";
      throw new InputError("invalid-market", message, ["market", "dividends"]);
    }
    return Number.isNaN(value) ? undefined : value * Math.exp(-(dividendYield ?? 0) * years);
  }

  const isOpenEnded = market.dividends?.some(({ isImplied }) => isImplied) ?? false;
  const discount = discountFromRates(market, clock);
  const swapRate = swapRateOf(market, discount);
  return {
    nodes,
    discount,
    swapRate,
    isOfRate: isOfRate(market),
    prepaidForward,
    dividends,
    isOpenEnded,
    dividendValue,
  };
}

function swapRateOf(market: PricingMarket, discount: Curve): Curve | undefined {
  const { tenor, shift = 0 } = market;
  if (tenor === undefined) return undefined;
  return (years) => {
    const swap = swapOn(discount, years, swapLength(market), market.fixedFrequency);
    return swap && swap.forward + shift;
  };
}

/** Forward rates through the nodes, with their gap to `shape` linear between them and flat beyond. So no shift can change them. */
export function ratesThrough(nodes: readonly CarryNode[], shape: Curve): Curve {
  const known = nodes.filter(({ forward }) => forward !== undefined).sort(byYears);
  if (known.length === 0) return shape;
  const exact = new Map(known.map(({ years, forward }) => [years, forward]));
  const points = known.map(({ years, forward = 0 }) => ({ years, value: forward - (shape(years) ?? 0) }));
  return (years) => {
    if (exact.has(years)) return exact.get(years);
    const base = shape(years) ?? (reaches(points, years) ? 0 : undefined);
    return base === undefined
      ? undefined
      : base + interpolate(points, clamp(years, known[0].years, known[known.length - 1].years));
  };
}

/** The shape that cash dividends give to forwards where there is no spot. One of the forwards stands in for it. */
function dividendSteps(given: GivenCarry, nodes: readonly CarryNode[], discount: Curve): Curve {
  const node = nodes.find(({ forward }) => forward !== undefined);
  if (!node || given.dividends.length === 0) return () => undefined;
  const orOne: Curve = (years) => discount(years) ?? 1;
  const spot = (node.forward as number) * (orOne(node.years) as number) + given.dividendValue(node.years, orOne);
  return (years) => ratio(spot - given.dividendValue(years, orOne), orOne(years));
}

/** A curve through the nodes that follows `shape` between them, so that dividends and a rate curve keep their steps. */
export function curveThrough(
  nodes: readonly CarryNode[],
  field: "forward" | "discount",
  shape: Curve,
  start?: number,
): Curve {
  const known = nodes.filter((node) => node[field] !== undefined).sort(byYears);
  if (known.length === 0) return shape;
  const exact = new Map(known.map((node) => [node.years, node[field]]));
  if (start !== undefined) known.unshift({ years: 0, [field]: start });
  const points = known.map(({ years, [field]: value }) => ({
    years,
    value: Math.log((value as number) / (shape(years) ?? 1)),
  }));
  return (years) =>
    exact.get(years) ??
    (reaches(points, years) ? (shape(years) ?? 1) * Math.exp(interpolate(points, years)) : undefined);
}

/** Forwards and discount factors at any time, from the stated carry and the nodes known so far. */
export function carryCurves(
  spot: number | undefined,
  given: GivenCarry,
  nodes: readonly CarryNode[],
): { forward: Curve; discount: Curve } {
  const stated = curveThrough(nodes, "discount", given.discount, 1);
  const fromSpot: Curve = (years) => ratio(given.prepaidForward(years, stated), stated(years));
  const shape = spot === undefined ? dividendSteps(given, nodes, stated) : fromSpot;
  const listed = given.swapRate
    ? ratesThrough(nodes, given.swapRate)
    : given.isOfRate
      ? ratesThrough([{ years: 0, forward: spot }, ...nodes], () => undefined)
      : curveThrough(nodes, "forward", shape, spot);
  const last = nodes.reduce((latest, { years, forward }) => (forward ? Math.max(latest, years) : latest), 0);
  // Past the last forward, implied dividends go on as the yield that they came to until then.
  const kept = given.isOpenEnded && spot && last > 0 ? 1 - given.dividendValue(last, stated) / spot : 1;
  const forward: Curve = (years) => ratio(listed(years), years > last && kept < 1 ? kept ** (1 - years / last) : 1);
  return { forward, discount: (years) => stated(years) ?? ratio(given.prepaidForward(years, stated), forward(years)) };
}

function ratio(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? undefined : a / b;
}

export function missingCarry(what: "forward" | "discount", time: string | number): InputError {
  const remedy =
    what === "forward"
      ? "give forwards; or spot, rate and dividendYield (0 if there is none); or calls and puts at the same strikes"
      : "give rate, rateCurve or a discount in forwards; or calls and puts at two or more common strikes";
  const message = `The ${what === "forward" ? what : "discount factor"} at ${timeText(time)} can be neither read nor implied: ${remedy}`;
  return new InputError("missing-carry", message, ["market", what === "forward" ? "forwards" : "rate"]);
}

/** Refuses a forward, with any shift added, or a discount factor that the carry has taken out of range. */
export function checkCarry(years: number, forward: number, discount?: number): void {
  const fault = carryFault(forward, discount);
  if (!fault) return;
  const message = `At ${rounded(years, 4)} years ${fault}: check the carry and its units`;
  throw new InputError("invalid-market", message, ["market"]);
}
