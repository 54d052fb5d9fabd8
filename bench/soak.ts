import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../shared/core/numerics/random.ts";
import { MAX_ATTEMPTS } from "../shared/platform/jobs/kind.ts";
import { audit, deskUse, type Ledger } from "./support/desk-use.ts";
import { type Client, RefusedError, withDataFolder, withServerOn } from "./support/server.ts";
import { figure, printTable } from "./support/timing.ts";

const MINUTES = 10;
const CALLERS = 3;
/** The first life is the longest, to show whether memory grows. The others last seconds. */
const FIRST_LIFE_SHARE = 0.5;
/** A task that is cut off MAX_ATTEMPTS times running is taken for the cause, and fails its job. So one life in so many is long enough for any. */
const LIFE_MS = { shortest: 200, longest: 10_000, enough: 45_000 };

/** Mixed load on a server that is killed now and then. A 5xx, the loss of anything accepted, or the return of anything deleted, throws. */
export async function benchSoak(_: unknown, models: string[], scale: number): Promise<void> {
  const [minutes, random] = [scale * MINUTES, new Random(1)];
  const ledger: Ledger = { kept: new Map(), deleted: [], jobs: [] };
  const use = await deskUse(models, random, ledger);
  const memory: number[] = [];
  let [requests, kills] = [0, 0];

  function useOnce({ call }: Client): Promise<void> {
    return use((...request) => {
      requests++;
      return call(...request);
    });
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
    const end = performance.now() + 60_000 * minutes;
    await withServerOn(folder, (client) => liveFor(client, 60_000 * minutes * FIRST_LIFE_SHARE));
    while (performance.now() < end) {
      const ms = kills % MAX_ATTEMPTS === 0 ? LIFE_MS.enough : random.uniform(LIFE_MS.shortest, LIFE_MS.longest);
      await withServerOn(folder, (client) => liveFor(client, ms));
    }
    await withServerOn(folder, ({ call }) => audit(call, ledger));
  });
  printTable(`${minutes} minutes of mixed load, with no 5xx and nothing lost`, [
    {
      Requests: requests,
      Kills: kills,
      "Read back": ledger.kept.size,
      "Still deleted": ledger.deleted.length,
      "Jobs finished": ledger.jobs.length,
      "Resident MB, at each fifth of the first life": memory.map((each) => figure(each)).join(", "),
    },
  ]);
}
