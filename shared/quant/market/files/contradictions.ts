// What is true of any option market, and so tests whether a file was read rightly. A misreading is out by a factor, so
// the limits are wide and the quotes vote: stale quotes and single bad expiries are left to the market's own checks.
import { median, rounded } from "../../../core/numerics/statistics.ts";
import type { Choice } from "../../../errors.ts";
import type { Market } from "../market.ts";
import { type Ladder, laddersOf, type Point, spansOf } from "./evidence.ts";
import { type Level, type PriceColumn, roundTrip, twoSpots } from "./pooling.ts";

export interface Contradiction {
  finding: string;
  /** What to do if no other reading holds, and the parameter that does it. */
  advice: string;
  parameter: string;
  choices?: Choice[];
  /** Odd enough to look for a better reading, but not to refuse this one. */
  isSlight?: boolean;
  /** No market is so, and it cannot be taken as it is. */
  isImpossible?: boolean;
  /** No other reading of the same rows can mend it. */
  areTwoMarkets?: boolean;
}

type Test = (ladders: readonly Ladder[], market: Market, prices?: PriceColumn) => Contradiction | undefined;

/** A premium moves by at most the discount factor for each unit of strike. The rest allows for stale quotes. */
const STEEPEST = 1.5;
/** Near the money a premium moves by about a half for each unit of strike, so some span is far steeper than this. */
const FLATTEST = 0.005;
/** The share of spans that must be wrong. Numbers that are no premiums at all run the wrong way in about half. */
const WRONG_SHARE = 1 / 3;
/** A rise below this share of an expiry's largest premium is noise, such as a tick in the wings. */
const NOISE = 0.05;
/** Parity's slope is the discount factor, at a rate that is rarely above the first of these, and never the second. */
const [HIGH_RATE, HIGHEST_RATE] = [0.2, 0.6];
/** The share of that slope which stale pairs often leave, and always leave. */
const [USUAL_SLOPE_SHARE, LEAST_SLOPE_SHARE] = [0.8, 0.4];
/** Above a tenth, so that no reading holds whose unit is ten times too small. */
const LOWEST_DISCOUNT = 0.13;
/** The ratio to the spot past which the nearest forward is another's. Futures on the VIX come to about 2. */
const FAR_FORWARD = 3;
/** The same for the nearest strike, and, as a mere oddity, for the middle one: halfway to a factor of 10. */
const [FAR_STRIKES, OFF_CENTRE] = [4, Math.sqrt(10)];
/** The ratio past which two forwards are of two underlyings: at one expiry, and at two in a row, as seasons may part them. */
const [SPLIT_FORWARDS, LEAPING_FORWARDS] = [1.25, 2.5];
/** Pairs lie on one line of parity if each slope between them is in this range. */
const PARITY_SLOPES = { min: 0.7, max: 1.15 };
/** Two quotes of one option are of different things past these ratios. An index's two settlements on a day differ by less. */
const [OTHER_PREMIUM, OTHER_VOL] = [1.25, 1.08];
/** So few repeats are slips. */
const MIN_REPEATS = 4;
/** Past this share, repeats are of another market even if their quotes are close, as two snapshots are. */
const REPEATED_SHARE = 1 / 3;
/** No smile is quoted so many standard deviations from its forward. */
const MAX_DEVIATIONS = 15;
/** A smile is smooth, so its neighbours are seldom this ratio apart, and it needs so many strikes to show it. */
const [ROUGH_STEP, MIN_STEPS] = [1.5, 8];
/** Within this share of the forward, a smile does not fall all the way by this ratio, as premiums do. */
const [NEAR_THE_MONEY, PREMIUM_FALL] = [0.3, 7];

const shown = (value: number): number => rounded(value, 4);
const ratioOf = (a: number, b: number): number => Math.max(a / b, b / a);
const strikesOf = ({ calls, puts, vols }: Ladder): Point[][] => [calls, puts, vols].filter((list) => list.length > 0);
const isCommon = (count: number, among: number): boolean => count >= 2 && count > WRONG_SHARE * among;

const WRONG_UNIT = {
  advice:
    "name the column of prices with columns.price, or set premiumScale or strikeScale to the factor that turns them into currency for one unit, or premiumIn to underlying for coin",
  parameter: "premiumScale",
};
const TWO_MARKETS = {
  advice:
    "the file holds more than one market, so name the column that tells them apart with columns.underlying or columns.time, or split the file",
  parameter: "columns.underlying",
  areTwoMarkets: true,
};
const NOT_VOLS = {
  advice:
    "name the column of vols with columns.impliedVol, or if these are premiums, list them one a row with columns strike, type and price",
  parameter: "columns.impliedVol",
};

const witnessesIn = (ladders: readonly Ladder[]): number =>
  ladders.flatMap(strikesOf).reduce((sum, { length }) => sum + length, 0);

/** Vols with no type may be listed twice, for the call and the put. */
const repeatsAgree: Test = (ladders, { quotes }) => {
  const limit = ladders.some(({ vols }) => vols.length > 0) ? OTHER_VOL : OTHER_PREMIUM;
  const repeats = ladders.flatMap(({ expiry, repeats }) => repeats.map(([a, b]) => ({ expiry, a, b })));
  if (quotes[0].type && repeats.length > REPEATED_SHARE * witnessesIn(ladders))
    return { finding: "Many options are listed more than once", ...TWO_MARKETS };
  const apart = repeats.filter(({ a, b }) => ratioOf(a.value, b.value) > limit);
  if (apart.length < MIN_REPEATS || 2 * apart.length <= repeats.length) return undefined;
  const [{ expiry, a, b }] = apart;
  const finding = `${apart.length} options are listed again with other quotes, as strike ${a.strike} at ${expiry} is with ${shown(a.value)} and ${shown(b.value)}`;
  return { finding, ...TWO_MARKETS };
};

const premiumsRunTheRightWay: Test = (ladders) => {
  for (const side of ["calls", "puts"] as const) {
    let [wrong, all] = [0, 0];
    for (const { [side]: points } of ladders) {
      const noise = NOISE * points.reduce((largest, { value }) => Math.max(largest, value), 0);
      for (const { rise } of spansOf(points)) {
        all++;
        if ((side === "calls" ? rise : -rise) > noise) wrong++;
      }
    }
    if (!isCommon(wrong, all)) continue;
    return {
      finding: `The ${side} ${side === "calls" ? "rise" : "fall"} with the strike`,
      advice: "name the columns of prices and strikes, with columns.callPrice, columns.putPrice and columns.strike",
      parameter: "columns.price",
      isImpossible: true,
    };
  }
  return undefined;
};

/** C − P = D·(F − K). */
const parityHolds: Test = (ladders) => {
  const lines = ladders.flatMap(({ gaps, years }) =>
    gaps.length > 2 ? { years, slope: -median(spansOf(gaps).map(({ slope }) => slope)) } : [],
  );
  for (const [share, rate, isSlight] of [
    [LEAST_SLOPE_SHARE, HIGHEST_RATE, false],
    [USUAL_SLOPE_SHARE, HIGH_RATE, true],
  ] as const) {
    const broken = lines.filter(
      ({ years, slope }) => !(slope < STEEPEST && slope > Math.max(share * Math.exp(-rate * years), LOWEST_DISCOUNT)),
    );
    if (2 * broken.length <= lines.length) continue;
    const finding = `A call less its put falls by ${shown(broken[0].slope)} for each unit of strike, where put-call parity needs about 1`;
    return { finding, ...WRONG_UNIT, isSlight, isImpossible: true };
  }
  return undefined;
};

/** Without pairs, the slope of the premiums themselves shows their unit. */
const premiumsMatchStrikes: Test = (ladders) => {
  if (ladders.some(({ gaps }) => gaps.length > 2)) return undefined;
  const slopes = ladders.flatMap(strikesOf).flatMap((points) => spansOf(points).map(({ slope }) => Math.abs(slope)));
  const steepest = slopes.reduce((a, b) => Math.max(a, b), 0);
  const spansTheMoney = ladders.some(({ calls, puts, level }) => {
    const [low, high] = [puts[0] ?? calls[0], calls.at(-1) ?? puts.at(-1)];
    if (level === undefined) return calls.length > 0 && puts.length > 0;
    return low.strike < level && level < (high as Point).strike;
  });
  const isSteep = isCommon(slopes.filter((slope) => slope > STEEPEST).length, slopes.length);
  if (!isSteep && !(spansTheMoney && slopes.length > 1 && steepest < FLATTEST)) return undefined;
  const finding = `Premiums move by up to ${shown(steepest)} for each unit of strike, where options near the money move by about 0.5`;
  return { finding, ...WRONG_UNIT, isImpossible: isSteep };
};

/** The strikes at which C − P passes through 0 along three pairs that keep parity. One market has one. */
function forwardsIn({ gaps }: Ladder): number[] {
  const slopeTo = (i: number): number =>
    i > 0 && i < gaps.length ? (gaps[i - 1].value - gaps[i].value) / (gaps[i].strike - gaps[i - 1].strike) : 0;
  const keepsParity = (i: number): boolean => slopeTo(i) > PARITY_SLOPES.min && slopeTo(i) < PARITY_SLOPES.max;
  const forwards: number[] = [];
  for (let i = 1; i < gaps.length; i++) {
    if (gaps[i - 1].value > 0 && gaps[i].value <= 0 && keepsParity(i) && (keepsParity(i - 1) || keepsParity(i + 1)))
      forwards.push(gaps[i].strike + gaps[i].value / slopeTo(i));
  }
  return forwards;
}

const forwardsAgree: Test = (ladders) => {
  const all = ladders.flatMap((ladder) => forwardsIn(ladder).map((forward) => ({ forward, ladder })));
  for (let i = 1; i < all.length; i++) {
    const [a, b] = [all[i - 1], all[i]];
    if (ratioOf(a.forward, b.forward) <= (a.ladder === b.ladder ? SPLIT_FORWARDS : LEAPING_FORWARDS)) continue;
    const finding = `Parity puts the underlying at ${shown(a.forward)} for some strikes of ${a.ladder.expiry}, and at ${shown(b.forward)} for some of ${b.ladder.expiry}`;
    return { finding, ...TWO_MARKETS };
  }
  const level = all[0]?.ladder.level;
  if (level === undefined || ratioOf(all[0].forward, level) <= FAR_FORWARD) return undefined;
  const spot = String(rounded(all[0].forward, 6));
  return {
    finding: `Parity puts the underlying at ${shown(all[0].forward)}, but its price is given as ${shown(level)}`,
    advice: "set spot in the unit of the strikes",
    parameter: "spot",
    choices: [{ label: `The spot is near the first forward, ${spot}`, parameters: { spot } }],
  };
};

const expiriesShareAnUnderlying: Test = (ladders, { forwards, onFutures }, prices) => {
  if (onFutures) return undefined;
  const levelsBy = (forwardOf: (ladder: Ladder) => number | undefined): Level[] =>
    ladders.flatMap((ladder) => {
      const forward = forwardOf(ladder);
      return forward ? { expiry: ladder.expiry, years: ladder.years, forward } : [];
    });
  const byParity = levelsBy((ladder) => (ladder.gaps.length > 0 ? median(forwardsIn(ladder)) : undefined));
  const advice = `${TWO_MARKETS.advice}. If each expiry has its own future, set onFutures=true`;
  const spots = prices && twoSpots(prices, byParity);
  if (spots) {
    const finding = `The spot is ${shown(spots[0])} at some expiries and ${shown(spots[1])} at others`;
    return { finding, ...TWO_MARKETS, advice };
  }
  const given = new Map(forwards?.map(({ expiry, forward }) => [expiry, forward]));
  const trip = roundTrip(byParity.length > 0 ? byParity : levelsBy(({ expiry }) => given.get(expiry)));
  if (!trip) return undefined;
  const [from, away, back] = trip.map(({ forward, expiry }) => `${shown(forward)} at ${expiry}`);
  const finding = `The forward jumps between two levels, from ${from} to ${away} and back to ${back}`;
  return { finding, ...TWO_MARKETS, advice };
};

const strikesSurroundTheUnderlying: Test = (ladders) => {
  const lists = ladders.flatMap((ladder) => {
    const { level } = ladder;
    return level === undefined ? [] : strikesOf(ladder).map((points) => ({ points, level }));
  });
  if (lists.length === 0) return undefined;
  const centre = median(lists.map(({ points, level }) => points[points.length >> 1].strike / level));
  if (ratioOf(centre, 1) <= OFF_CENTRE) return undefined;
  const isNear = lists.some(
    ({ points, level }) =>
      points[0].strike < FAR_STRIKES * level && points[points.length - 1].strike > level / FAR_STRIKES,
  );
  return {
    finding: `The strikes are about ${shown(centre)} times the underlying's price of ${shown(lists[0].level)}`,
    advice: "set strikeScale to the factor that turns them into currency, or set spot",
    parameter: "strikeScale",
    isSlight: isNear,
  };
};

/** At the last expiry, whose smile is the mildest. */
const volsMakeASmile: Test = (ladders) => {
  const { vols, level, years } = ladders[ladders.length - 1];
  if (vols.length < 3) return undefined;
  const steps = vols.slice(1).map(({ value }, i) => ratioOf(value, vols[i].value));
  const centre = level ?? vols[vols.length >> 1].strike;
  const near = vols.filter(({ strike }) => Math.abs(strike / centre - 1) <= NEAR_THE_MONEY).map(({ value }) => value);
  const isOneWay = [1, -1].some((sign) => near.every((value, i) => i === 0 || sign * (value - near[i - 1]) > 0));
  if (near.length > 2 && isOneWay && ratioOf(near[0], near[near.length - 1]) > PREMIUM_FALL) {
    const finding = `The vols run from ${shown(near[0])} to ${shown(near[near.length - 1])} across the money, as premiums would`;
    return { finding, ...NOT_VOLS };
  }
  if (steps.length >= MIN_STEPS && median(steps) > ROUGH_STEP)
    return { finding: "The vols leap from strike to strike, as volumes would", ...NOT_VOLS };
  const deviations = median(vols.map(({ strike, value }) => Math.abs(Math.log(strike / centre)) / value));
  if (level === undefined || !(deviations > MAX_DEVIATIONS * Math.sqrt(years))) return undefined;
  return {
    finding: `Most strikes are over ${MAX_DEVIATIONS} standard deviations from the underlying's price of ${shown(level)}`,
    advice: "set volUnit, strikeScale or spot, whichever is misread",
    parameter: "volUnit",
  };
};

/** Options on rates are priced in annuities and may have strikes below zero, so only these hold of them. */
const OF_ANY_OPTION = [repeatsAgree, premiumsRunTheRightWay];
const OF_PREMIUMS = [
  repeatsAgree,
  forwardsAgree,
  premiumsRunTheRightWay,
  parityHolds,
  premiumsMatchStrikes,
  strikesSurroundTheUnderlying,
  expiriesShareAnUnderlying,
];
const OF_VOLS = [repeatsAgree, strikesSurroundTheUnderlying, volsMakeASmile, expiriesShareAnUnderlying];

export interface Verdict {
  /** The gravest. */
  contradiction?: Contradiction;
  /** How many quotes bore witness. */
  witnesses: number;
}

export function verdictOn(market: Market, prices?: PriceColumn): Verdict {
  const ladders = laddersOf(market);
  if (ladders.length === 0) return { witnesses: 0 };
  const isOnRates = market.volType === "normal" || !!market.shift || market.tenor !== undefined;
  const tests = isOnRates ? OF_ANY_OPTION : ladders[0].vols.length > 0 ? OF_VOLS : OF_PREMIUMS;
  const found = tests.flatMap((test) => test(ladders, market, prices) ?? []);
  return {
    contradiction: found.find(({ isSlight }) => !isSlight) ?? found[0],
    witnesses: witnessesIn(ladders),
  };
}
