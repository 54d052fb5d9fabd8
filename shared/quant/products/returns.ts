import type { Amount, Path } from "./payoff.ts";
import type { TermReader } from "./terms.ts";

/** The log returns between rising times: those that are fixed, and those that end ahead. */
export function logReturns(times: readonly number[], read: TermReader) {
  read.takesRatios();
  const fixed = times.filter((time) => time < 0).map((time) => read.fixing(time));
  const ahead = (path: Path): Amount[] =>
    times.flatMap((end, i) => {
      if (i === 0 || end < 0) return [];
      return times[i - 1] < 0
        ? path
            .spot(end)
            .over(fixed[i - 1])
            .log()
        : path.logReturn(times[i - 1], end);
    });
  return { past: fixed.slice(1).map((spot, i) => Math.log(spot / fixed[i])), ahead };
}
