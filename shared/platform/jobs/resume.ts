import { indices } from "../../core/numerics/lists.ts";
import { deskServices, listDesks } from "../access/desks.ts";
import type { Services } from "../services.ts";
import { keys, SCRATCH, sendTasks } from "./records.ts";
import { latestRound } from "./status.ts";

/** Sends every unfinished job's latest round again, for when a queue has lost messages. A finished shard is not rerun. */
export async function resumeJobs(deployment: Services): Promise<void> {
  for (const desk of await listDesks(deployment.commonStore)) {
    const services = deskServices(deployment, desk);
    const { store } = services;
    for (const id of new Set((await store.list(SCRATCH)).map((key) => key.slice(SCRATCH.length).split("/")[0]))) {
      if (!(await store.has(keys.header(id))) || (await store.has(keys.ending(id)))) continue;
      const { number, round } = await latestRound(services, id);
      // If the round's record is damaged, one task is enough to fail the job with its name.
      await sendTasks(services, id, number, indices(round?.shards ?? 1));
    }
  }
}
