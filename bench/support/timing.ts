import { quantile } from "../../shared/core/numerics/statistics.ts";

export interface Timing {
  p50: number;
  p99: number;
}

/** Milliseconds per call, over about `seconds`, after half as long to warm up. Each call gets its own number. */
export async function time(work: (run: number) => unknown, seconds = 1, fewest = 7): Promise<Timing> {
  let run = 0;
  const sample = async (length: number, least: number): Promise<number[]> => {
    const times: number[] = [];
    for (const end = performance.now() + 1000 * length; times.length < least || performance.now() < end; ) {
      const start = performance.now();
      await work(run++);
      times.push(performance.now() - start);
    }
    return times;
  };
  await sample(seconds / 2, 1);
  const times = await sample(seconds, fewest);
  return { p50: quantile(times, 0.5), p99: quantile(times, 0.99) };
}

export function figure(value: number, digits = 3): string {
  return Number(value.toPrecision(digits)).toLocaleString("en", { maximumFractionDigits: 6 });
}

/** As Markdown, ready for docs/performance.md. */
export function printTable(title: string, rows: readonly Record<string, string | number>[]): void {
  const headers = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const cells = rows.map((row) =>
    headers.map((header) => (typeof row[header] === "number" ? figure(row[header]) : (row[header] ?? "–"))),
  );
  console.log(
    `\n${title}\n\n${[headers, headers.map(() => "---"), ...cells].map((line) => `| ${line.join(" | ")} |`).join("\n")}`,
  );
}
