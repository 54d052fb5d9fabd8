// Each function turns an instrument's terms, with times in years, into a payoff that works under every model.
import { clamp } from "../../../core/numerics/statistics.ts";
import { averageControl, geometricControl, geometricOptionControl, terminalControl } from "./controls.ts";
import type { Paths, Sign } from "./paths.ts";
import { type Payoff, read } from "./payoff.ts";
import type { Row } from "./workspace.ts";

type Dates = readonly number[];
interface Vanilla {
  type: "call" | "put";
  strike: number;
  expiry: number;
}

const SIGNS = { call: 1, put: -1, up: 1, down: -1 } as const;

function schedule(dates: Dates): Pick<Payoff, "dates" | "expiry"> {
  return { dates, expiry: dates[dates.length - 1] };
}

/** Spot watched on the given dates, or else all the time. */
function watched(expiry: number, monitoring: Dates | undefined): Pick<Payoff, "dates" | "expiry" | "continuous"> {
  return { dates: [...(monitoring ?? []), expiry], expiry, continuous: !monitoring };
}

/** The highest or lowest spot on the given dates. */
function extremeOn(paths: Paths, dates: Dates, sign: Sign): (path: number) => number {
  const spots = dates.map((time) => paths.spot(time));
  return (path) => {
    let height = -Infinity;
    for (const spot of spots) height = Math.max(height, sign * read(spot, path));
    return sign * height;
  };
}

function logReturns(paths: Paths, dates: Dates): Row[] {
  return dates.slice(1).map((end, period) => paths.logReturn(dates[period], end));
}

export function european({ type, strike, expiry }: Vanilla): Payoff {
  const sign = SIGNS[type];
  return {
    ...schedule([expiry]),
    terminal: true,
    risk: "option",
    value(paths) {
      if (sign === -1 || !paths.hasHeavyTail(expiry))
        return paths.terminalClaim(expiry, strike, sign, sign, -sign * strike);
      // The put is bounded, so parity gives the call with an error that can be trusted.
      const put = paths.terminalClaim(expiry, strike, -1, -1, strike);
      const parity = paths.curve.forward(expiry) - strike;
      return (path) => read(put, path) + parity;
    },
    controls: [terminalControl(expiry)],
  };
}

/** An option that has been knocked out. */
export function worthless({ expiry }: Pick<Vanilla, "expiry">): Payoff {
  return { ...schedule([expiry]), terminal: true, notional: 0, value: () => () => 0, controls: [] };
}

export function digital({ type, strike, expiry, payout }: Vanilla & { payout: number }): Payoff {
  return {
    ...schedule([expiry]),
    terminal: true,
    notional: payout,
    risk: "cash",
    value: (paths) => paths.terminalClaim(expiry, strike, SIGNS[type], 0, payout),
    controls: [terminalControl(expiry)],
  };
}

export function asian(
  terms: Omit<Vanilla, "expiry"> & { fixings: Dates; average: "arithmetic" | "geometric" },
): Payoff {
  const { strike, fixings } = terms;
  const sign = SIGNS[terms.type];
  const isArithmetic = terms.average === "arithmetic";
  const averages = [averageControl(fixings), geometricControl(fixings)];
  return {
    ...schedule(fixings),
    risk: "option",
    value: (paths) =>
      paths.option(isArithmetic ? paths.average(fixings) : paths.geometricAverage(fixings), strike, sign),
    controls: isArithmetic ? [geometricOptionControl(fixings, strike, sign), ...averages] : averages,
  };
}

export function barrier(
  terms: Vanilla & { barrier: number; direction: "up" | "down"; knock: "in" | "out"; monitoring?: Dates },
): Payoff {
  const { strike, expiry, barrier: level, monitoring } = terms;
  const side = SIGNS[terms.direction];
  const vanilla = geometricOptionControl([expiry], strike, SIGNS[terms.type]);
  const survivalOn = (paths: Paths): ((path: number) => number) => {
    if (!monitoring) {
      const survival = paths.survival(level, side, expiry);
      return (path) => read(survival, path);
    }
    const extreme = extremeOn(paths, monitoring, side);
    return (path) => Number(side * (extreme(path) - level) < 0);
  };
  return {
    ...watched(expiry, monitoring),
    risk: "option",
    kink: monitoring?.[0] ? undefined : level,
    edge: monitoring && { level, years: monitoring.find(Boolean) ?? expiry },
    value(paths) {
      const payoff = vanilla.row(paths);
      const survival = survivalOn(paths);
      const knocksIn = terms.knock === "in";
      return (path) => read(payoff, path) * (knocksIn ? 1 - survival(path) : survival(path));
    },
    controls: [vanilla, averageControl([expiry])],
  };
}

/** With a strike, the option is on the best spot. Without one, the best spot is the strike. */
export function lookback(terms: Omit<Vanilla, "strike"> & { strike?: number; monitoring?: Dates }): Payoff {
  const { strike, expiry, monitoring } = terms;
  const sign = SIGNS[terms.type];
  const side = (strike === undefined ? -sign : sign) as Sign;
  return {
    ...watched(expiry, monitoring),
    risk: "option",
    value(paths) {
      const last = paths.spot(expiry);
      const discrete = monitoring && extremeOn(paths, monitoring, side);
      const continuous = discrete ? last : paths.extreme(side, expiry);
      return (path) => {
        const best = discrete ? discrete(path) : read(continuous, path);
        return Math.max(sign * (strike === undefined ? read(last, path) - best : best - strike), 0);
      };
    },
    controls: [averageControl([expiry])],
  };
}

type Limits = Partial<Record<"localFloor" | "localCap" | "globalFloor" | "globalCap", number>>;

export function cliquet(terms: { resets: Dates; notional: number } & Limits): Payoff {
  const { resets, notional } = terms;
  const { localFloor = -Infinity, localCap = Infinity, globalFloor = -Infinity, globalCap = Infinity } = terms;
  return {
    ...schedule(resets),
    period: (resets[resets.length - 1] - resets[0]) / (resets.length - 1),
    notional,
    value(paths) {
      const growths = logReturns(paths, resets).map((row) => paths.exponential(row));
      return (path) => {
        let sum = 0;
        for (const growth of growths) sum += clamp(read(growth, path) - 1, localFloor, localCap);
        return notional * clamp(sum, globalFloor, globalCap);
      };
    },
    controls: [],
  };
}

export function autocallable(
  terms: { observations: Dates } & Record<"notional" | "coupon" | "trigger" | "protection" | "strike", number>,
): Payoff {
  const { observations, notional, coupon, trigger, protection, strike } = terms;
  const { expiry } = schedule(observations);
  return {
    ...schedule(observations),
    edge: { level: trigger, years: observations[0] },
    notional,
    risk: "cash",
    value(paths) {
      const { discount } = paths.curve;
      const spots = observations.map((time) => paths.spot(time));
      const redemptions = observations.map((time, i) => ((1 + (i + 1) * coupon) * discount(time)) / discount(expiry));
      return (path) => {
        for (let i = 0; i < spots.length; i++) if (read(spots[i], path) >= trigger) return notional * redemptions[i];
        const last = read(spots[spots.length - 1], path);
        return last < protection ? notional * Math.min(last / strike, 1) : notional;
      };
    },
    controls: [averageControl([expiry])],
  };
}

export function varianceSwap({
  fixings,
  strike,
  notional,
}: {
  fixings: Dates;
  strike: number;
  notional: number;
}): Payoff {
  const years = fixings[fixings.length - 1] - fixings[0];
  return {
    ...schedule(fixings),
    notional,
    value(paths) {
      const returns = logReturns(paths, fixings);
      return (path) => {
        let sum = 0;
        for (const row of returns) sum += read(row, path) * read(row, path);
        return notional * (sum / years - strike * strike);
      };
    },
    controls: [],
  };
}
