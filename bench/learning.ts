// The learning loop, through the real server.

import { indices } from "../shared/core/numerics/lists.ts";
import { mean } from "../shared/core/numerics/statistics.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import type { Training } from "../shared/features/learning/schemas.ts";
import type { Recalibration } from "../shared/features/nightly/schemas.ts";
import type { Market } from "../shared/quant/market/market.ts";
import { dateOfDay, seasonalMarket, sentimentMarket } from "./learning-markets.ts";
import { type Client, withServer } from "./support/server.ts";
import { figure, printTable } from "./support/timing.ts";

type Figures = Record<string, string | number>;

const DAYS = 60;
const LATER_DAYS = 20;
const model = "heston";

const percent = (share: number): string => `${figure(100 * share)}%`;

async function enrol({ call }: Client, underlying: string): Promise<void> {
  await call(`/v1/schedules/${underlying}`, { models: [model] }, undefined, "PUT");
}

/** The network alone against the polished fit, on all quotes. */
async function networkErrors({ call }: Client, markets: Market[]): Promise<Figures> {
  const excess: number[] = [];
  const kappaMiss: number[] = [];
  for (const market of markets) {
    const calibrated = (polish: boolean): Promise<Calibration> =>
      call("/v1/calibrations", { model, market, polish, store: false });
    const [best, alone] = [await calibrated(true), await calibrated(false)];
    excess.push(alone.fit.rmse - best.fit.rmse);
    kappaMiss.push(Math.abs(Math.log(Number(alone.parameters.kappa) / Number(best.parameters.kappa))));
  }
  return { "Excess RMSE on later days, vol points": 100 * mean(excess), "Miss in kappa": percent(mean(kappaMiss)) };
}

async function train({ job }: Client, options: object): Promise<Figures> {
  const { result, ms } = await job<Training>("trainings", { model, seed: 1, ...options });
  const { promoted, current, candidate, exogenous, training } = result;
  return {
    Gate: [
      promoted ? "promoted" : "rejected",
      ...exogenous.map(({ name, kept }) => `${name} ${kept ? "kept" : "dropped"}`),
    ].join(", "),
    Blend: training.blend,
    "Held-out score": `${percent(current.score)} → ${percent(candidate.score)}`,
    "Broad score": `${percent(current.broadScore)} → ${percent(candidate.broadScore)}`,
    Seconds: ms / 1000,
  };
}

function benchRetraining(): Promise<void> {
  return withServer(async (client) => {
    await enrol(client, "GAS0");
    for (const day of indices(DAYS)) {
      await client.call("/v1/markets", seasonalMarket(day));
      await client.job("recalibrations", { asOf: dateOfDay(day) });
    }
    const later = indices(LATER_DAYS).map((day) => seasonalMarket(DAYS + day));
    const before = await networkErrors(client, later);
    const training = await train(client, {});
    printTable(`One retraining after ${DAYS} nights of a seasonal market`, [
      { Network: "shipped", ...before },
      { Network: "retrained", ...(await networkErrors(client, later)), ...training },
    ]);
  });
}

async function benchExogenous(): Promise<void> {
  const marketsOf = (first: number, days: number): Market[] =>
    indices(days).flatMap((day) => indices(5).map((name) => sentimentMarket(first + day, name)));
  const later = marketsOf(DAYS, LATER_DAYS);
  const rows: Figures[] = [];
  for (const exogenous of [[], ["sentiment"], ["noise"]]) {
    await withServer(async (client) => {
      for (const market of marketsOf(0, DAYS)) await client.call("/v1/calibrations", { model, market });
      const training = await train(client, { exogenous, budgetSeconds: 60 });
      rows.push({ Variable: exogenous[0] ?? "none", ...(await networkErrors(client, later)), ...training });
      if (exogenous[0] !== "sentiment") return;
      const bare = later.map((market) => ({ ...market, exogenous: undefined }));
      rows.push({ Variable: "sentiment, absent from requests", ...(await networkErrors(client, bare)) });
    });
  }
  printTable("Retraining with an exogenous variable, where the quotes say little of kappa", rows);
}

async function benchNightly(): Promise<void> {
  const rows: Figures[] = [];
  for (const count of [125, 250, 500]) {
    await withServer(async (client) => {
      for (const hub of indices(count)) {
        await client.call("/v1/markets", seasonalMarket(0, hub));
        await enrol(client, `GAS${hub}`);
      }
      const { result, ms } = await client.job<Recalibration>("recalibrations", { asOf: dateOfDay(0) });
      rows.push({
        Underlyings: count,
        Calibrated: result.calibrations.length,
        Seconds: ms / 1000,
        "ms each": ms / count,
      });
    });
  }
  printTable("A nightly run of Heston, 104 quotes an underlying, on two workers", rows);
}

export async function benchLearning(): Promise<void> {
  for (const bench of [benchRetraining, benchExogenous, benchNightly]) await bench();
}
