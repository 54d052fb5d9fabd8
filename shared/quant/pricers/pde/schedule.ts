// When an option may be exercised, laid out as the steps of a rollback.
import { FIRST_INSTANT } from "./carry-slope.ts";
import { dropFloors, type Stepper } from "./grid.ts";
import { buffers, kernel } from "./kernel.ts";
import type { TimeSteps } from "./time-steps.ts";
import { type Exchange, exchanges, type Underlying } from "./underlying.ts";

/** A call (sign 1) or a put (sign −1), with its strike over the forward. */
export interface Vanilla {
  sign: number;
  strike: number;
}

interface Step {
  start: number;
  end: number;
  /** Exercise during the step: after the first stage of TR-BDF2, and on reaching `start`. */
  during?: [Exchange, Exchange];
  /** Exercise at `start` alone: on a Bermudan date, or just before a dividend. */
  once?: Exchange;
}

const AT_EXPIRY: Exchange = { asset: 1, escrow: 0, discount: 1 };
/** The share of a step that the first stage of TR-BDF2 takes. */
const FIRST_STAGE = 2 - Math.SQRT2;
/** Rounding in the carry is no reason to exercise. */
const ROUNDING = 1e-12;

const { floors } = buffers;

/** Sets the floor of lane 0 of one line. Lane 1 is never exercised. */
function setFloor(stage: number, line: number, { sign, strike }: Vanilla, exchange: Exchange): void {
  const at = 8 * stage + 4 * line;
  floors[at] = sign * exchange.asset;
  floors[at + 2] = sign * (exchange.escrow - exchange.discount * strike);
}

export function setPayoff(stepper: Stepper, first: Vanilla, second = first): void {
  dropFloors();
  setFloor(1, 0, first, AT_EXPIRY);
  setFloor(1, 1, second, AT_EXPIRY);
  kernel.exercise(stepper.nodes, stepper.lines, true);
  dropFloors();
}

/** The exercise of every option of one expiry: American, or Bermudan on `dates`, which rise and lie before expiry. */
export class Schedule {
  readonly underlying: Underlying;
  readonly isAmerican: boolean;
  private readonly exchangeAt: ReturnType<typeof exchanges>;
  private readonly dates: readonly number[];
  private readonly timeSteps: TimeSteps;
  private readonly byLevel: Step[][] = [];

  constructor(
    underlying: Underlying,
    timeSteps: TimeSteps,
    dates?: readonly number[],
    exchangeAt = exchanges(underlying),
  ) {
    const exDates = underlying.dividends.map(({ years }) => years).filter((time) => time < underlying.years);
    this.underlying = underlying;
    this.isAmerican = dates === undefined;
    this.exchangeAt = exchangeAt;
    this.dates = dates ?? [...new Set(exDates)].sort((a, b) => a - b);
    this.timeSteps = timeSteps;
  }

  steps(level: number): Step[] {
    this.byLevel[level] ??= this.layOut(level);
    return this.byLevel[level];
  }

  /** Where the last two steps of a rollback begin, or the last alone if a date, a bend or a change of vol parts them. */
  lastStepsFrom(level: number, volTimes: readonly number[]): number {
    const [last, before = last] = this.steps(level).slice(-2).reverse();
    const kinks = [...volTimes, ...(this.underlying.bends ?? [])];
    return before.once || kinks.includes(last.end) ? last.end : before.end;
  }

  /** Early exercise is worth nothing if it never gives more of the asset, or more cash, than exercise at expiry. */
  mayPay({ sign, strike }: Vanilla): boolean {
    const gains = (exchange?: Exchange): boolean =>
      exchange !== undefined &&
      Math.max(sign * (exchange.asset - 1), sign * (exchange.escrow + (1 - exchange.discount) * strike)) > ROUNDING;
    return this.steps(2).some(({ during, once }) => gains(during?.[1]) || gains(once));
  }

  /** The value with no vol, below which no price can lie. */
  leastValue({ sign, strike }: Vanilla): number {
    let least = Math.max(sign * (1 - strike), 0);
    for (const { during, once } of this.steps(2)) {
      const exchange = once ?? during?.[1];
      if (exchange) least = Math.max(least, sign * (exchange.asset + exchange.escrow - exchange.discount * strike));
    }
    return least;
  }

  /** The `timeSlope` of the value of exercise today. */
  exerciseSlope({ sign, strike }: Vanilla): number {
    const [now, soon] = [0, FIRST_INSTANT].map((time) => {
      const { asset, escrow, discount } = this.exchangeAt(time);
      return sign * (asset + escrow - discount * strike);
    });
    return (now - soon) / FIRST_INSTANT;
  }

  /** Leaves today's values in the grid: with early exercise in lane 0, and without in lane 1. */
  rollBack(stepper: Stepper, level: number, first: Vanilla, second = first): void {
    setPayoff(stepper, first, second);
    for (const { start, end, during, once } of this.steps(level)) {
      for (let stage = 0; during && stage < 2; stage++) {
        setFloor(stage, 0, first, during[stage]);
        setFloor(stage, 1, second, during[stage]);
      }
      stepper.step(start, end);
      if (!once) continue;
      setFloor(1, 0, first, once);
      setFloor(1, 1, second, once);
      kernel.exercise(stepper.nodes, stepper.lines, false);
      dropFloors();
    }
  }

  private layOut(level: number): Step[] {
    const { exchangeAt, isAmerican } = this;
    const { years } = this.underlying;
    const ends = [0, ...this.dates, years];
    const steps: Step[] = [];
    for (let stretch = ends.length - 2; stretch >= 0; stretch--) {
      const times = this.timeSteps.back(ends[stretch], ends[stretch + 1], level);
      for (let i = 1; i < times.length; i++) {
        const [start, end] = [times[i], times[i - 1]];
        steps.push({
          start,
          end,
          during: isAmerican ? [exchangeAt(end - FIRST_STAGE * (end - start)), exchangeAt(start)] : undefined,
          once: stretch > 0 && i === times.length - 1 ? exchangeAt(start, isAmerican) : undefined,
        });
      }
    }
    return steps;
  }
}
