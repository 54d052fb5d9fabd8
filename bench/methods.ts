import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import type { Market } from "../shared/quant/market/market.ts";
import { MODELS } from "../shared/quant/models/registry.ts";
import { nameOf } from "./support/markets.ts";
import { withServer } from "./support/server.ts";
import { figure, printTable, time } from "./support/timing.ts";

/** Differential evolution beside the network, for every model that has one, over HTTP. */
export async function benchMethods([market]: Market[], models: string[]): Promise<void> {
  const rows: Record<string, string>[] = [];
  const cell = (ms: number, { fit }: Calibration): string => `${figure(ms)} ms, ${figure(100 * fit.rmse)}`;
  await withServer(async ({ call, job }) => {
    for (const model of models.filter((name) => MODELS[name].calibrator.network)) {
      const request = { model, market, weighting: "uniform", store: false, detail: "summary" };
      const fast = async (polish: boolean): Promise<string> => {
        const body = Buffer.from(JSON.stringify({ ...request, polish }));
        return cell((await time(() => call("/v1/calibrations", body))).p50, await call("/v1/calibrations", body));
      };
      const evolve = (seed: number): Promise<{ result: Calibration; ms: number }> =>
        job("calibrations", { ...request, optimizer: { method: "de", warmStart: false, seed } });
      // The first job warms the workers.
      await evolve(1);
      const { ms, result } = await evolve(2);
      rows.push({
        Model: model,
        "DE job": cell(ms, result),
        "Network alone": await fast(false),
        "Network and polish": await fast(true),
      });
    }
  });
  printTable(`Time and RMSE in vol points on ${nameOf(market)} quotes`, rows);
}
