// The time steps that a book needs.
import { onTick } from "../../products/fixings.ts";
import { type Book, outlookOf, schemeOf, type Trade } from "./book.ts";
import { type Demand, timeGrid } from "./grid.ts";
import type { Scenario } from "./simulate.ts";

/** A step in the forward is set between two nodes this far apart, in years. */
export const INSTANT = 1e-7;
export const DAY = onTick(1 / 365);
/** A step's deviation is at most a fifth of a corridor, so that about 4 in a million could touch both its sides. */
const CORRIDOR_DEVIATIONS = 5;
/**
 * A barrier on several assets is bridged with one variance a step, which leaves a bias of first order. It is below this
 * many deviations of the payoff, over the steps: scripts/step-bias.ts measures it.
 */
export const JOINT_BIAS = 0.15;

/** A barrier is near within this many deviations of a step. About so many first steps are then cut into so many parts. */
const NEAR_DEVIATIONS = 2;
const FIRST_STEPS = [
  { steps: 1, parts: 4 },
  { steps: 4, parts: 2 },
];

/** The steps a year that keep a trade's bias below `tolerance` deviations of one path. */
export function stepsWanted(book: Book, trade: Trade, tolerance: number, isCapped = true): number {
  const { payoff, underlying, isProbe } = trade;
  const { expiry, period, continuous, corridor: { lower, upper } = {} } = payoff;
  if (expiry === 0 || isProbe) return 0;
  const { most } = outlookOf(book, trade);
  const width = lower === undefined || upper === undefined ? Infinity : Math.log(upper / lower);
  const steps = Math.max(
    most((process) => process.stepsFor(payoff, tolerance)),
    period ? (most((process) => process.stepsFor({ expiry: period }, tolerance)) * expiry) / period : 0,
    most((process) => process.diffusion(expiry)) * (CORRIDOR_DEVIATIONS / width) ** 2,
    continuous && underlying.kind !== "single" ? JOINT_BIAS / tolerance : 0,
  );
  return Math.min(steps, isCapped ? -most((process) => -process.maxSteps) : Infinity) / expiry;
}

/**
 * The paths of a barrier that is within a step's move of spot mostly end in the first steps. Under a random vol, which
 * the bridge holds still within a step, most of its bias arises there. So those steps are cut finer.
 */
function nearBarrierDemands(book: Book, trade: Trade, stepsPerYear: number): Demand[] {
  const { corridor, kinks = [], expiry } = trade.payoff;
  if (!corridor || kinks.length === 0 || !(stepsPerYear > 0)) return [];
  const { most, forward } = outlookOf(book, trade);
  if (!most(({ spotVolCorrelation }) => Number(spotVolCorrelation !== undefined))) return [];
  const reach = NEAR_DEVIATIONS * Math.sqrt(most((process) => process.diffusion(1 / stepsPerYear)));
  if (kinks.every((level) => Math.abs(Math.log(level / forward(0))) > reach)) return [];
  return FIRST_STEPS.map(({ steps, parts }) => {
    // A power of two, so that many trades share these nodes.
    const until = Math.min(2 ** Math.round(Math.log2(steps / stepsPerYear)), expiry);
    return { dates: [until], expiry: until, stepsPerYear: parts * stepsPerYear };
  });
}

/** The grid for some scenarios of a book, from the steps a year of each trade. */
export function gridOf(
  { assets, trades }: Book,
  stepsPerYear: readonly number[],
  scenarios: readonly Scenario[] = [{ assets }],
): number[] {
  // A probe that outlives the book takes the steps of the book's least demanding trade.
  const least = Math.min(...stepsPerYear.filter((_, i) => !trades[i].isProbe && trades[i].payoff.expiry > 0));
  const demands = trades.map(({ payoff, isProbe }, i) => ({
    ...payoff,
    stepsPerYear: isProbe ? least : stepsPerYear[i],
  }));
  const aroundDividends = assets.flatMap(({ exTimes }, asset) => {
    const watched = trades.filter(({ payoff, underlying }) => payoff.continuous && underlying.assets.includes(asset));
    const until = Math.max(...watched.map(({ payoff }) => payoff.expiry));
    return exTimes.flatMap((time) => [time - INSTANT, time + INSTANT]).filter((time) => time > 0 && time < until);
  });
  // Every process needs a step, even if all the trades have ended by its start.
  const horizon = Math.max(...demands.map(({ expiry }) => expiry));
  const starts = scenarios.flatMap(({ start = 0, mirroredUntil = 0 }) => [
    mirroredUntil,
    start,
    start < horizon ? 0 : start + DAY,
  ]);
  const processesOf = (scenario: Scenario) => scenario.assets.map(({ process }) => process);
  const breaks = scenarios.flatMap((each) =>
    schemeOf(processesOf(each)).breaks.map((time) => time + (each.start ?? 0)),
  );
  return timeGrid({ ...schemeOf(scenarios.flatMap(processesOf)), breaks }, [
    ...demands,
    ...trades.flatMap((trade, i) => nearBarrierDemands({ assets, trades }, trade, stepsPerYear[i])),
    { dates: [...aroundDividends, ...starts], expiry: 0, stepsPerYear: 0 },
  ]);
}
