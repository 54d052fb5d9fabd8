// The reader's last step. Where the quotes contradict its reading it tries the others, each of which is a few parameters
// that the caller could have given. It takes another only if that alone holds, and otherwise asks.
import { checkBudget } from "../../../core/numerics/budget.ts";
import { ambiguous } from "../../../core/tables/cells.ts";
import { type Choice, InputError, orRefusal } from "../../../errors.ts";
import type { Market } from "../market.ts";
import { type Contradiction, type Verdict, verdictOn } from "./contradictions.ts";
import type { Layout } from "./layout.ts";
import type { PriceColumn } from "./pooling.ts";
import { AS_IT_IS, type Reading } from "./reading.ts";

export interface Trial {
  layout: Layout;
  isCrypto: boolean;
  prices?: PriceColumn;
  /** The market as some more parameters would have it read, from a sample of its rows. */
  sampleWith(parameters: Choice["parameters"]): Market;
  /** Columns that would tell two markets apart. */
  separators(): Choice[];
}

/** Exchanges write strikes in thousandths, cents or tenths. Premiums may be in cents, or for a contract of 100. */
const [STRIKE_SCALES, PREMIUM_SCALES] = [[0.001, 0.01, 0.1], [0.01]];
/** Without the underlying's price these fit exactly where the scales above do, and are far rarer. */
const [RARE_STRIKE_SCALES, RARE_PREMIUM_SCALES] = [[100], [100]];
/** A column with fewer than this share of the quotes may hold only because it says so little. */
const MIN_WITNESS_SHARE = 0.25;
/** Labels of vols up to this may be deltas or percentages, and not strikes in another unit. */
const HIGHEST_LABEL = 100;

const SWAPPED: Choice = { label: "Calls and puts are the other way round", parameters: { types: "swapped" } };
const IN_COIN: Choice = { label: "Premiums are in the underlying", parameters: { premiumIn: "underlying" } };

const scaled = (what: string, parameter: string, scales: readonly number[]): Choice[] =>
  scales.map((scale) => ({
    label: `${what} are to be multiplied by ${scale}`,
    parameters: { [parameter]: `${scale}` },
  }));

const both = (a: Choice, b: Choice): Choice => ({
  label: `${a.label}. ${b.label}`,
  parameters: { ...a.parameters, ...b.parameters },
});

function otherUnits({ spot, forwards }: Market, { layout, isCrypto }: Trial): Choice[] {
  const isLevelKnown = (spot ?? forwards) !== undefined;
  const strikes = scaled("Strikes", "strikeScale", [...STRIKE_SCALES, ...(isLevelKnown ? RARE_STRIKE_SCALES : [])]);
  if (layout.hasVols) return strikes;
  if (isCrypto) return [IN_COIN];
  const premiums = [...PREMIUM_SCALES, ...(isLevelKnown ? RARE_PREMIUM_SCALES : [])];
  return [IN_COIN, ...strikes, ...scaled("Premiums", "premiumScale", premiums)];
}

/** The other readings, by how many things they change. None changes what the caller has said. */
function rivalsOf(market: Market, trial: Trial, { options, stated }: Reading): Choice[][] {
  const said: Record<string, unknown> = { ...options, ...stated };
  const open = (choices: Choice[]): Choice[] =>
    choices.filter(({ parameters }) => Object.keys(parameters).every((name) => said[name] === undefined));
  const { hasVols, otherPremiums } = trial.layout;
  const [columns, sides, units] = [otherPremiums, hasVols ? [] : [SWAPPED], otherUnits(market, trial)].map(open);
  const crossed = (some: Choice[], others: Choice[]): Choice[] => some.flatMap((a) => others.map((b) => both(a, b)));
  return [
    [...columns, ...sides, ...units],
    [...crossed(columns, [...sides, ...units]), ...crossed(sides, units)],
  ];
}

function trialOf(trial: Trial, parameters: Choice["parameters"]): Verdict | undefined {
  checkBudget();
  const verdict = orRefusal(() => verdictOn(trial.sampleWith(parameters)));
  return verdict instanceof InputError ? undefined : verdict;
}

/** Readings that hold with the same strikes, sides and currency differ only in which good prices they take. */
function distinctReadings(choices: readonly Choice[]): Choice[] {
  const keys = choices.map(
    ({ parameters: { strikeScale, types, premiumIn } }) => `${strikeScale} ${types} ${premiumIn}`,
  );
  return choices.filter((_, i) => keys.indexOf(keys[i]) === i);
}

function holdingRivals(market: Market, trial: Trial, reading: Reading): Choice[] {
  const fewest = MIN_WITNESS_SHARE * (trialOf(trial, {})?.witnesses ?? 0);
  for (const rivals of rivalsOf(market, trial, reading)) {
    const holding = rivals.filter(({ parameters }) => {
      const verdict = trialOf(trial, parameters);
      return verdict && !verdict.contradiction && verdict.witnesses > fewest;
    });
    if (holding.length > 0) return distinctReadings(holding);
  }
  return [];
}

const parametersText = ({ parameters }: Choice): string =>
  Object.entries(parameters)
    .map(([name, value]) => `${name}=${value}`)
    .join(" and ");

function noneHolds(contradiction: Contradiction, trial: Trial): InputError {
  const { finding, advice, parameter, choices = [], isImpossible, areTwoMarkets } = contradiction;
  const ways = [...choices, ...(areTwoMarkets ? trial.separators() : trial.layout.otherVols)];
  const example = ways.length > 0 ? `. Try ${parametersText(ways[0])}` : "";
  const lastResort = isImpossible ? "" : `. If the file is right as it is, set ${parametersText(AS_IT_IS)}`;
  return ambiguous(
    `${finding}: ${advice}${example}${lastResort}`,
    parameter,
    isImpossible ? ways : [...ways, AS_IT_IS],
  );
}

/** Nothing if the market was read rightly, or else the one reading that holds. It throws where several or none do. */
export function betterReading(market: Market, trial: Trial, reading: Reading): Choice | undefined {
  const { contradiction } = reading.options.verify === false ? {} : verdictOn(market, trial.prices);
  if (!contradiction) return undefined;
  const { finding, isSlight } = contradiction;
  const holding = contradiction.areTwoMarkets ? [] : holdingRivals(market, trial, reading);
  if (holding.length === 0) {
    if (isSlight) return undefined;
    throw noneHolds(contradiction, trial);
  }
  const mayBeLabels = trial.layout.hasVols && market.quotes.some(({ strike }) => strike <= HIGHEST_LABEL);
  if (holding.length === 1 && !isSlight && !mayBeLabels) {
    reading.note(
      `${finding}. Only this reading holds: ${holding[0].label} (${parametersText(holding[0])}).`.slice(0, 400),
    );
    return holding[0];
  }
  const choices = isSlight || mayBeLabels ? [...holding, AS_IT_IS] : holding;
  const ways = choices.map(
    (choice) => `${parametersText(choice)} (${choice.label[0].toLowerCase()}${choice.label.slice(1)})`,
  );
  throw ambiguous(`${finding}: set ${ways.join(", or ")}`, Object.keys(choices[0].parameters)[0], choices);
}

/** Refuses a market whose quotes still contradict it. A sample may have passed where the whole does not. */
export function confirm(market: Market, trial: Trial): void {
  const { contradiction } = verdictOn(market, trial.prices);
  if (contradiction && !contradiction.isSlight) throw noneHolds(contradiction, trial);
}
