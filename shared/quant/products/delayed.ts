// A payoff on a clock that started earlier than its own.
import type { Path, Payoff } from "./payoff.ts";

function pathFrom(start: number, path: Path): Path {
  // Taking the start off a node and adding it back may not give that very node.
  const nodes = new Map<number, number>();
  const at = (time: number): number => nodes.get(time) ?? time + start;
  return {
    constant: (value) => path.constant(value),
    discount: (time) => path.discount(at(time)),
    spot: (time) => path.spot(at(time)),
    average: (dates) => path.average(dates.map(at)),
    geometricAverage: (dates) => path.geometricAverage(dates.map(at)),
    logReturn: (from, to) => path.logReturn(at(from), at(to)),
    terminalOption: (expiry, strike, sign) => path.terminalOption(at(expiry), strike, sign),
    terminalDigital: (expiry, strike, sign) => path.terminalDigital(at(expiry), strike, sign),
    survival: (corridor, from, to) => path.survival(corridor, at(from), at(to)),
    extreme: (sign, from, to) => path.extreme(sign, at(from), at(to)),
    nodeBefore(time) {
      const node = path.nodeBefore(at(time));
      nodes.set(node - start, node);
      return node - start;
    },
  };
}

/** The same payoff for paths on which its own "now" comes after so many years. It is only for simulation, with no controls. */
export function delayed(payoff: Payoff, years: number): Payoff {
  const { expiry, dates, edge } = payoff;
  if (expiry === 0) return payoff;
  return {
    ...payoff,
    expiry: expiry + years,
    dates: dates.map((time) => time + years),
    edge: edge && { ...edge, years: edge.years + years },
    value: (path) => payoff.value(pathFrom(years, path)),
    controls: [],
    barrierClaim: undefined,
  };
}
