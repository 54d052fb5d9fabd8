// How paths that start today share their noise with paths that start some days later. The later ones lack the noise of
// the days between, and left at that would stay a day's move away for good. So the two are tied to meet again soon after.
import { firstAtLeast } from "../../../core/numerics/lists.ts";
import { median } from "../../../core/numerics/statistics.ts";
import type { Trade } from "./book.ts";
import { clearRows, kernel, type Row, rowAt, type Workspace } from "./workspace.ts";

/** The paths meet after at most this many times the days between. Much later, their vols would have drifted apart. */
const LATEST_MEETING = 32;

/** The node by which they meet. The paths are closest from there on, so it is no later than most trades' next date. */
function meetingNode(times: readonly number[], elapsed: number, trades: readonly Trade[]): number {
  const nextDates = trades.flatMap(({ payoff }) => payoff.dates.find((time) => time > elapsed) ?? []);
  const meeting = Math.min(LATEST_MEETING * elapsed, nextDates.length > 0 ? median(nextDates) : Infinity);
  return Math.min(firstAtLeast(times, meeting), times.length - 1);
}

/** Two changes to the increments of a Brownian motion, after each of which it is one still. */
export class DaysBetween {
  private readonly times: readonly number[];
  private readonly start: number;
  private readonly meeting: number;
  /** The motion's move until the start, and its move from there to the meeting. */
  private readonly before: Row;
  private readonly after: Row;

  constructor(times: readonly number[], elapsed: number, trades: readonly Trade[], workspace: Workspace) {
    this.times = times;
    this.start = times.indexOf(elapsed);
    this.meeting = meetingNode(times, elapsed, trades);
    this.before = workspace.rows();
    this.after = workspace.rows();
  }

  /** Reflects the days between about the straight line to the meeting, and keeps the motion from there on. */
  mirror(motion: Row): void {
    const { times, start, meeting } = this;
    const share = times[start] / times[meeting];
    this.addUp(motion);
    kernel.addScaled(motion, motion, -2, start);
    this.spread(motion, 0, start, 2 * share, 2 * share);
    this.spread(motion, start, meeting, 2 * (1 - share), -2 * share);
  }

  /** Makes the move from the start to the meeting as many deviations as the move from today to the meeting was. */
  fold(motion: Row): void {
    const { times, start, meeting } = this;
    const scale = Math.sqrt(1 - times[start] / times[meeting]);
    this.addUp(motion);
    this.spread(motion, start, meeting, scale, scale - 1);
  }

  private addUp(motion: Row): void {
    for (const row of [this.before, this.after]) clearRows(row, 1);
    for (let step = 0; step < this.meeting; step++)
      kernel.addScaled(step < this.start ? this.before : this.after, rowAt(motion, step), 1, 1);
  }

  /** Adds a mix of the two moves to the steps between two nodes, evenly in time. */
  private spread(motion: Row, from: number, to: number, ofBefore: number, ofAfter: number): void {
    const { times } = this;
    for (let step = from; step < to; step++) {
      const share = (times[step + 1] - times[step]) / (times[to] - times[from]);
      kernel.addScaled(rowAt(motion, step), this.before, share * ofBefore, 1);
      kernel.addScaled(rowAt(motion, step), this.after, share * ofAfter, 1);
    }
  }
}
