import { type Stage, stepLengths } from "./process.ts";
import { kernel, type Row } from "./workspace.ts";

/** Two series. Given them, the step in the log of spot over forward is normal, with mean known − own/2 and variance own. */
export interface Moves {
  /** The part that the vol's noise and the jumps fix. Its exponential has mean 1. */
  known: Row;
  own: Row;
}

/**
 * The stepper of a `conditional` process, whose variance does not read spot. `prepare` makes the function that fills the
 * moves of every step, and the track's `variance`. Spot is then walked along them.
 */
export function varianceFirst(stage: Stage, prepare: (moves: Moves) => () => void): () => void {
  const { times, workspace, track } = stage;
  const { logRatio, conditioning } = track;
  const steps = times.length - 1;
  const { known, own } = stage.shared("moves", () => ({
    result: { known: workspace.rows(steps), own: workspace.rows(steps) },
    fill() {},
  }));
  const fill = prepare({ known, own });
  const motion = stage.needsSpot ? stage.ownMotion() : undefined;
  const perTime = workspace.table(stepLengths(times).map((years) => 1 / years));
  return () => {
    fill();
    if (motion !== undefined) kernel.walk(logRatio, perTime, steps, known, own, motion);
    if (!conditioning) return;
    kernel.cumulate(conditioning.logForward, known, steps);
    kernel.cumulate(conditioning.variance, own, steps);
  };
}
