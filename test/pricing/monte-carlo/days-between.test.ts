import { expect, test } from "vitest";
import { DaysBetween } from "../../../shared/quant/pricers/monte-carlo/days-between.ts";
import { BLOCK, clearRows, viewOf, Workspace } from "../../../shared/quant/pricers/monte-carlo/workspace.ts";

const TIMES = [0, 0.004, 0.01, 0.05, 0.2, 0.25, 1];
const [ELAPSED, START, MEETING] = [0.01, 2, 5];
const lengths = TIMES.slice(1).map((time, step) => time - TIMES[step]);

/** What the changes make of each step's own noise: by step, and then by source. */
function loadings(...changes) {
  const workspace = new Workspace();
  const days = new DaysBetween(TIMES, ELAPSED, [{ payoff: { dates: [TIMES[MEETING], 1] } }], workspace);
  const motion = clearRows(workspace.rows(lengths.length), lengths.length);
  const values = viewOf(motion, lengths.length);
  for (const [step, length] of lengths.entries()) values[step * BLOCK + step] = Math.sqrt(length);
  for (const change of changes) days[change](motion);
  return lengths.map((_, step) => [...values.subarray(step * BLOCK, step * BLOCK + lengths.length)]);
}

test.each([
  [["mirror"], 0],
  [["fold"], START],
  [["mirror", "fold"], START],
])("after %s, the steps from %i are independent, with their own variances", (changes, first) => {
  const rows = loadings(...changes);
  for (let i = first; i < rows.length; i++)
    for (let j = first; j < rows.length; j++) {
      const covariance = rows[i].reduce((sum, each, source) => sum + each * rows[j][source], 0);
      expect(covariance).toBeCloseTo(i === j ? lengths[i] : 0, 6);
    }
});

test("at the meeting, the later path is the earlier one, scaled to the time that it has had", () => {
  const rows = loadings("mirror", "fold").slice(START, MEETING);
  for (const [source, length] of lengths.slice(0, MEETING).entries())
    expect(rows.reduce((sum, row) => sum + row[source], 0)).toBeCloseTo(Math.sqrt(length * (1 - ELAPSED / 0.25)), 6);
});
