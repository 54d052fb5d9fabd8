import type { Warning, WarningCode } from "../../../warnings/catalogue.ts";
import { type Book, outlookOf, type Trade } from "./book.ts";
import { isGridBound, type Measured } from "./estimate.ts";
import type { Goal } from "./limits.ts";

const MAX_NAMED = 50;

type About = Warning & { instruments?: number[] };

function firstOf(names: readonly (string | number)[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}

const byPosition = (positions: readonly number[]): string => `Instruments ${firstOf(positions)} (from 0)`;

/** The same warning with its instruments' own names, if they all have one. */
export function withNames(warning: About, nameOf: (position: number) => string | undefined): About {
  const { instruments = [], message } = warning;
  const names = instruments.flatMap((position) => nameOf(position) ?? []);
  if (names.length === 0 || names.length < instruments.length) return warning;
  const subject = `${names.length === 1 ? "Trade" : "Trades"} ${firstOf(names)}`;
  return { ...warning, message: subject + message.slice(byPosition(instruments).length) };
}

/** A warning that names the instruments to which it applies, if there are any. */
export function warningAbout(
  code: WarningCode,
  applies: readonly boolean[],
  message: string,
): (Warning & { instruments: number[] })[] {
  const positions = [...applies.keys()].filter((index) => applies[index]);
  return positions.length === 0
    ? []
    : [{ code, message: `${byPosition(positions)}: ${message}`, instruments: positions }];
}

/** `coarse` marks the instruments that had fewer steps than their errors call for. */
export function warningsOf(book: Book, goal: Goal, prices: readonly Measured[], coarse: readonly boolean[]): Warning[] {
  const where = (applies: (trade: Trade, index: number) => boolean): boolean[] =>
    book.trades.map((trade, index) => !trade.isProbe && applies(trade, index));
  const missesTarget = (i: number): boolean => "targetError" in goal && prices[i].standardError > goal.targetError;
  const isHeavy = (trade: Trade): boolean => {
    const { terminal, risk, expiry } = trade.payoff;
    const hasParity = terminal && trade.underlying.kind === "single";
    return (
      !hasParity && risk === "option" && outlookOf(book, trade).most((each) => Number(each.hasHeavyTail(expiry))) > 0
    );
  };
  return [
    ...warningAbout(
      "heavy-tail",
      where(isHeavy),
      "spot's upper tail is too heavy to sample, so a payoff that grows with spot may be too low by more than its error.",
    ),
    ...warningAbout(
      "target-not-met",
      where((_, i) => missesTarget(i) && !isGridBound(prices[i])),
      "the job reached its cap on work before targetError. Price fewer instruments at once.",
    ),
    ...warningAbout(
      "target-not-met",
      where((_, i) => missesTarget(i) && isGridBound(prices[i])),
      "the grid of early exercise leaves more than targetError. Priced as a single option, it can have a finer tolerance.",
    ),
    ...warningAbout(
      "coarse-time-step",
      coarse,
      "with these steps the bias may pass the standard error. Compare with a higher stepsPerYear.",
    ),
    ...warningAbout(
      "rare-payoff",
      where((_, i) => prices[i].rare),
      "few paths pay, so the standard error is itself uncertain. Run more paths.",
    ),
  ];
}
