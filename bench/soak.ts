import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../shared/core/numerics/random.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import type { Job } from "../shared/platform/jobs/schemas.ts";
import { cboeFile } from "./support/cboe-file.ts";
import { generatedMarket } from "./support/markets.ts";
import { type Client, RefusedError, withDataFolder, withServerOn } from "./support/server.ts";
import { figure, printTable } from "./support/timing.ts";

const MINUTES = 10;
const CALLERS = 3;
/** The first life is the longest, to show whether memory grows. The others last seconds. */
const FIRST_LIFE_SHARE = 0.5;
/** Below the rate at which the workers finish them. */
const JOB_SHARE = 0.01;

/** Mixed load on a server that is killed now and then. A 5xx, or the loss of anything accepted, throws. */
export async function benchSoak(_: unknown, models: string[]): Promise<void> {
  const [market, file, random] = [generatedMarket(8, 100), cboeFile(6, 20, false), new Random(1)];
  const accepted = { calibrations: new Map<string, number>(), jobs: [] as string[] };
  const memory: number[] = [];
  let [requests, kills] = [0, 0];

  async function useOnce({ call }: Client): Promise<void> {
    const isFile = random.chance(0.2);
    const { id, fit } = await (isFile
      ? call<Calibration>("/v1/calibrations?model=heston", file, "text/csv")
      : call<Calibration>("/v1/calibrations", { model: random.pick(models), market }));
    accepted.calibrations.set(id as string, fit.rmse);
    const option = { expiry: 0.5, strike: isFile ? 4000 : 5000, type: "call" };
    await call("/v1/prices", { calibrationId: id, options: [option] });
    await call(
      random.pick([`/v1/calibrations/${id}`, `/v1/calibrations/${id}/report`, "/v1/models", "/v1/jobs?limit=5"]),
    );
    requests += 3;
    if (!random.chance(JOB_SHARE)) return;
    const book = { calibrationId: id, instruments: [{ kind: "european", ...option }], paths: 2 ** 18 };
    const job = await (isFile
      ? call<Job>("/v1/jobs/prices", book)
      : call<Job>("/v1/jobs/calibrations", { model: "heston", market }));
    accepted.jobs.push(job.id);
  }

  async function liveFor(client: Client, ms: number): Promise<void> {
    let isUp = true;
    const callers = Array.from({ length: CALLERS }, async () => {
      try {
        while (isUp) await useOnce(client);
      } catch (error) {
        if (isUp || error instanceof RefusedError) throw error;
      }
    });
    const lifetime = async (): Promise<void> => {
      for (let part = 0; part < 5; part++) {
        await sleep(ms / 5);
        if (kills === 0) memory.push(client.memory("VmRSS"));
      }
      isUp = false;
      client.kill();
    };
    await Promise.all([lifetime(), ...callers]);
    kills++;
  }

  await withDataFolder(async (folder) => {
    const end = performance.now() + 60_000 * MINUTES;
    await withServerOn(folder, (client) => liveFor(client, 60_000 * MINUTES * FIRST_LIFE_SHARE));
    while (performance.now() < end)
      await withServerOn(folder, (client) => liveFor(client, random.uniform(200, 20_000)));
    await withServerOn(folder, async ({ call }) => {
      for (const [id, rmse] of accepted.calibrations) {
        if ((await call<Calibration>(`/v1/calibrations/${id}?detail=summary`)).fit.rmse !== rmse)
          throw new Error(`${id} has changed`);
      }
      for (const id of accepted.jobs) {
        const { status } = await call<Job>(`/v1/jobs/${id}?wait=25`);
        if (status !== "succeeded") throw new Error(`${id} is ${status}`);
      }
    });
  });
  printTable(`${MINUTES} minutes of mixed load, with no 5xx and nothing lost`, [
    {
      Requests: requests,
      Kills: kills,
      "Calibrations read back": accepted.calibrations.size,
      "Jobs finished": accepted.jobs.length,
      "Resident MB, each minute of the first five": memory.map((each) => figure(each)).join(", "),
    },
  ]);
}
