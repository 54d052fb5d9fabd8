// Any process, run on the clock of a market's events. Its steps are taken in the model's own time, so its vanillas are
// those of the model's European prices on the same clock.
import { onTick } from "../../products/fixings.ts";
import { clockBreaks, clockLater, type EventClock, modelYears } from "../smiles/event-clock.ts";
import { type Process, type Stage, stepLengths } from "./process.ts";
import { clearRows, kernel, type Row } from "./workspace.ts";

/** In years. However slowly the clock runs, a step has some length. */
const SHORTEST_STEP = 1e-12;

function stageOnClock(stage: Stage, clock: EventClock): Stage {
  const times = [0];
  for (const time of stage.times.slice(1))
    times.push(Math.max(modelYears(clock, time), times[times.length - 1] + SHORTEST_STEP));
  const lengths = stepLengths(stage.times);
  const factors = stepLengths(times).map((length, step) => Math.sqrt(length / lengths[step]));
  // Processes share work by name, and that of another clock is not the same.
  const scope = `clock ${times}`;
  const shared: Stage["shared"] = (key, prepare) => stage.shared(`${scope} ${key}`, prepare);
  const rescaled = (increments: Row): Row =>
    shared(`motion ${increments}`, () => {
      const [result, table] = [stage.workspace.rows(factors.length), stage.workspace.table(factors)];
      const fill = (): void =>
        void kernel.addWeighted(clearRows(result, factors.length), increments, table, factors.length);
      return { result, fill };
    });
  return {
    ...stage,
    times,
    shared,
    volMotion: () => rescaled(stage.volMotion()),
    ownMotion: () => rescaled(stage.ownMotion()),
  };
}

export function processOnClock(process: Process, clock: EventClock): Process {
  const own = (years: number): number => modelYears(clock, years);
  const { spotVolCorrelation } = process;
  return {
    ...process,
    stepper: (stage) => process.stepper(stageOnClock(stage, clock)),
    spotVolCorrelation: spotVolCorrelation && ((years) => spotVolCorrelation(own(years))),
    shiftVol: (shift) => processOnClock(process.shiftVol(shift), clock),
    later: (years) => processOnClock(process, clockLater(clock, years)),
    variance: (years) => process.variance(own(years)),
    diffusion: (years) => process.diffusion(own(years)),
    hasHeavyTail: (years) => process.hasHeavyTail(own(years)),
    unseen: (years, paths) => process.unseen(own(years), paths),
    breaks: clockBreaks(clock, process.breaks ?? [], process.minStepsPerYear).map(onTick),
    stepsFor: (horizon, tolerance) => process.stepsFor({ ...horizon, expiry: own(horizon.expiry) }, tolerance),
    cost: (steps, years) => process.cost(steps, own(years)),
    averageCumulant:
      process.averageCumulant && ((dates, z) => (process as Required<Process>).averageCumulant(dates.map(own), z)),
  };
}
