import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { here, storeFile } from "../cli/dataset-file.ts";
import { localServices } from "../infra/local/services.ts";
import { Random } from "../shared/core/numerics/random.ts";
import { openDataset } from "../shared/features/datasets/read.ts";
import { runPeer } from "./support/peer.ts";
import { withDataFolder } from "./support/server.ts";
import { printTable } from "./support/timing.ts";

const ROWS = Number(process.env.ROWS ?? 5_000_000);
const BLOCK = 100_000;
const [START, TICK_MS] = [Date.UTC(2026, 0, 2), 137];

function writeTicks(path: string): void {
  const random = new Random(1);
  let price = 100;
  appendFileSync(path, "time,price,size\n");
  for (let first = 0; first < ROWS; first += BLOCK) {
    const lines = Array.from({ length: Math.min(BLOCK, ROWS - first) }, (_, i) => {
      price *= 1 + random.normal(0, 1e-4);
      return `${new Date(START + (first + i) * TICK_MS).toISOString().slice(0, -1)},${price.toFixed(4)},${1 + random.below(900)}\n`;
    });
    appendFileSync(path, lines.join(""));
  }
}

async function cpuSeconds<Result>(work: () => Promise<Result>): Promise<[Result, number]> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1e6];
}

/** From a file of ticks to a stored dataset, beside readers that only parse it. $ROWS sets its length. */
export async function benchDatasets(): Promise<void> {
  await withDataFolder(async (folder) => {
    const path = join(folder, "ticks.csv");
    writeTicks(path);
    const services = localServices(join(folder, "data"));
    const [{ id }, storing] = await cpuSeconds(() => storeFile(path, {}, here(services)));
    const peak = process.resourceUsage().maxRSS / 1024;
    const { read } = await openDataset(services.store, id);
    const [, reading] = await cpuSeconds(async () => {
      for (let from = 0; from < ROWS; from += 10 * BLOCK) await read("price", from, Math.min(from + 10 * BLOCK, ROWS));
    });
    const peers = runPeer<Record<string, [seconds: number, megabytes: number]>>("datasets.py", { path });
    const row = (name: string, seconds: number, megabytes: number | string): Record<string, string | number> => ({
      Case: name,
      "CPU seconds": seconds,
      "Million rows a second": ROWS / seconds / 1e6,
      "Peak MB": megabytes,
    });
    printTable(`Datasets: ${ROWS} ticks of time, price and size, ${Math.round(statSync(path).size / 1e6)} MB`, [
      row("Smilefit: parse, check and store", storing, peak),
      ...Object.entries(peers).map(([name, figures]) => row(`${name}: parse`, ...figures)),
      row("Smilefit: read one column back", reading, "–"),
    ]);
  });
}
