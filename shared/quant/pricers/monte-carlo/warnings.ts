import type { Warning, WarningCode } from "../../../warnings/catalogue.ts";
import type { Book } from "./book.ts";
import type { Measured } from "./estimate.ts";
import type { Goal } from "./run.ts";

/** A warning that names the instruments to which it applies, if there are any. */
export function warningAbout(code: WarningCode, applies: readonly boolean[], message: string): Warning[] {
  const positions = [...applies.keys()].filter((index) => applies[index]);
  return positions.length === 0 ? [] : [{ code, message: `Instruments ${positions.join(", ")} (from 0): ${message}` }];
}

/** `coarse` marks the instruments that had fewer steps than their errors call for. */
export function warningsOf(
  { process, payoffs }: Book,
  goal: Goal,
  prices: readonly Measured[],
  coarse: readonly boolean[],
): Warning[] {
  const missed = prices.map(({ standardError }) => "targetError" in goal && standardError > goal.targetError);
  const heavy = payoffs.map(
    ({ terminal, risk, expiry }) => !terminal && risk === "option" && process.hasHeavyTail(expiry),
  );
  return [
    ...warningAbout(
      "heavy-tail",
      heavy,
      "spot's upper tail is too heavy to sample, so a payoff that grows with spot may be too low by more than its error.",
    ),
    ...warningAbout(
      "target-not-met",
      missed,
      "the job reached its cap on work before targetError. Price fewer instruments at once.",
    ),
    ...warningAbout(
      "coarse-time-step",
      coarse,
      "with these steps the bias may pass the standard error. Compare with a higher stepsPerYear.",
    ),
    ...warningAbout(
      "rare-payoff",
      prices.map(({ rare }) => rare),
      "few paths pay, so the standard error is itself uncertain. Run more paths.",
    ),
  ];
}
