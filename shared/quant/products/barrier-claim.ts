import { europeanPayoff } from "./european.ts";
import {
  type Amount,
  type BarrierClaim,
  type Control,
  type Corridor,
  cash,
  datesAhead,
  ended,
  option,
  type Path,
  type Payoff,
  type Settlement,
  type Status,
} from "./payoff.ts";
import type { TermReader } from "./terms.ts";
import { hitSoFar, paidAtHit, survivalUntil, traitsOf, type Watching, watchOf } from "./watch.ts";

export type Outcomes = Pick<BarrierClaim, "ifClear" | "ifHit" | "atHit">;

export interface SingleBarrier {
  barrier: number;
  direction: "up" | "down";
}

export type DoubleBarrier = Required<Corridor>;

export function readCorridor(terms: SingleBarrier | DoubleBarrier, read: TermReader): Corridor {
  if ("barrier" in terms)
    return { [terms.direction === "up" ? "upper" : "lower"]: read.level("barrier", terms.barrier) };
  if (terms.lower >= terms.upper) read.refuse("lower", "keep it below upper");
  return { lower: read.level("lower", terms.lower), upper: read.level("upper", terms.upper) };
}

function settled(path: Path, settlement: Settlement, expiry: number): Amount {
  if (typeof settlement === "number") return path.constant(settlement);
  return option(path.spot(expiry), settlement.strike, settlement.sign);
}

/** Once spot has left the corridor. Cash that was due at a past hit has been paid. */
function afterHit({ ifHit, atHit }: Outcomes, expiry: number, status: Status, isNow: boolean): Payoff {
  if (typeof ifHit !== "number") return { ...europeanPayoff(expiry, ifHit.strike, ifHit.sign), status };
  if (ifHit === 0) return isNow ? ended(status, cash(0), atHit) : ended(status, cash(atHit));
  return { ...datesAhead([expiry]), status, terminal: true, notional: ifHit, controls: [], value: cash(ifHit) };
}

/** The payoff of a barrier option or a touch. `status` is what a hit makes of it. */
export function barrierPayoff(
  outcomes: Outcomes,
  corridor: Corridor,
  watching: Watching,
  status: Status,
  read: TermReader,
): Payoff {
  const { expiry } = watching;
  const hit = hitSoFar(watching, corridor, read);
  if (hit) {
    const left = afterHit(outcomes, expiry, status, hit === "now");
    // With no barrier left to watch. If nothing is left either, `atHit` is the cash that is due now.
    const atHit = hit === "now" ? outcomes.atHit : 0;
    return { ...left, barrierClaim: { start: 0, expiry: left.expiry, ifClear: outcomes.ifHit, ifHit: 0, atHit } };
  }

  const claim = { ...watchOf(watching, corridor), ...outcomes };
  const { ifClear, ifHit, atHit } = claim;
  const vanilla = [ifClear, ifHit].find((settlement) => typeof settlement !== "number");
  const spot: Control = { kind: "average", dates: [expiry] };
  return {
    ...traitsOf(claim),
    barrierClaim: claim,
    ...(vanilla
      ? { risk: "option", controls: [{ kind: "geometric-option", dates: [expiry], ...vanilla }, spot] }
      : { risk: "cash", controls: [spot], notional: Math.max(ifClear as number, ifHit as number, atHit) }),
    value(path) {
      const clear = survivalUntil(path, claim, expiry);
      const atExpiry = clear.times(settled(path, ifClear, expiry));
      const otherwise = ifHit === 0 ? 0 : clear.complement().times(settled(path, ifHit, expiry));
      return atExpiry.plus(otherwise).plus(atHit === 0 ? 0 : paidAtHit(path, claim).times(atHit));
    },
  };
}
