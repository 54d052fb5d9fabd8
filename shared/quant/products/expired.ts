// What a trade paid when it expired.
import { type Amount, ended, option, type Path, type Payoff, paidBy } from "./payoff.ts";

/** The path of a payoff whose past is already in its terms, so that only its last spot is left to look at. */
function stoppedAt(last: number, path: Path): Path {
  const [spot, one] = [(): Amount => path.constant(last), (): Amount => path.constant(1)];
  return {
    constant: (value) => path.constant(value),
    discount: one,
    spot,
    average: spot,
    geometricAverage: spot,
    logReturn: () => path.constant(0),
    terminalOption: (_, strike, sign) => option(spot(), strike, sign),
    terminalDigital: (_, strike, sign) => spot()[sign === 1 ? "atLeast" : "atMost"](strike),
    survival: one,
    extreme: spot,
    nodeBefore: (time) => time,
  };
}

/** A payoff whose expiry has passed, with the underlying at `last`. */
export function expired(payoff: Payoff, last: number): Payoff {
  const { american } = payoff;
  const atExpiry = (path: Path): Amount =>
    american ? option(path.constant(last), american.strike, american.sign) : payoff.value(stoppedAt(last, path));
  return ended("expired", (path) => paidBy(payoff, path).plus(atExpiry(path)));
}
