// Starts the service, posts a generated index chain to it, and prints what comes back.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServer } from "../infra/local/server.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import { modelsWith } from "../shared/quant/models/registry.ts";
import { sampleChain } from "../shared/quant/training/sample-chain.ts";

const REPEATS = 200;

const dataFolder = mkdtempSync(join(tmpdir(), "smilefit-demo-"));
const server = await startServer({ port: 0, dataFolder, workers: 1 });
const market = sampleChain();

async function calibrate(model: string): Promise<Calibration> {
  const response = await fetch(`${server.url}/v1/calibrations`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ model, market, store: false, detail: "summary" }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

console.log(`A generated index chain: ${market.quotes.length} bids and asks, with no rate or dividends given.\n`);
for (const model of modelsWith("retraining").map(({ name }) => name)) {
  const replies: Calibration[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) replies.push(await calibrate(model));
  const { parameters, fit, computeMs } = replies.sort((a, b) => a.computeMs - b.computeMs)[REPEATS / 2];
  console.log(
    `${model}: ${(100 * fit.rmse).toFixed(2)} vol points RMSE on ${fit.quotesUsed} quotes, in ${computeMs.toFixed(2)} ms`,
  );
  console.log(
    `  ${Object.entries(parameters)
      .map(([name, value]) => `${name} ${Number(value).toPrecision(4)}`)
      .join("   ")}\n`,
  );
}
await server.close();
rmSync(dataFolder, { recursive: true });
