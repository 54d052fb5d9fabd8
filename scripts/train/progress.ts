import { Presets, SingleBar } from "cli-progress";

export function startProgress(title: string, total: number, done = 0): SingleBar {
  const format = `${title} {bar} {value}/{total}, {eta} s left {note}`;
  const bar = new SingleBar(
    { format, noTTYOutput: true, notTTYSchedule: 20_000, etaBuffer: 200 },
    Presets.shades_classic,
  );
  bar.start(total, done, { note: "" });
  return bar;
}
