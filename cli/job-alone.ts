import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dataFolder } from "../infra/local/data-folder.ts";
import { startRunner } from "../infra/local/runner.ts";
import { localServices } from "../infra/local/services.ts";
import { parse } from "../shared/contract/parse.ts";
import type { JobKind } from "../shared/jobs/kind.ts";
import { JOB_KINDS } from "../shared/jobs/registry.ts";
import { getJob } from "../shared/jobs/status.ts";
import { submitJob } from "../shared/jobs/submit.ts";
import { getCalibration, saveCalibration } from "../shared/service/calibration-store.ts";
import type { ObjectStore } from "../shared/storage/object-store.ts";
import { follow, POLL_SECONDS } from "./follow.ts";

async function copyCalibration(id: string | undefined, from: () => ObjectStore, to: () => ObjectStore): Promise<void> {
  if (id !== undefined) await saveCalibration(to(), id, await getCalibration(from(), id));
}

/**
 * Runs a job on this machine's cores, in a folder of its own. The data folder is opened only for a calibration that
 * the request names, or that the job stores.
 */
export async function runAlone<Result>(name: string, body: object): Promise<Result> {
  const kind = JOB_KINDS.find((each) => each.name === name) as JobKind;
  const request = parse(kind.api.request, body) as { calibrationId?: string; previous?: string };
  const folder = await mkdtemp(join(tmpdir(), "smilefit-"));
  const runner = startRunner(folder);
  try {
    const services = localServices(folder);
    const [own, kept] = [() => services.store, () => localServices(dataFolder()).store];
    await copyCalibration(request.calibrationId ?? request.previous, kept, own);
    const { id } = await submitJob(services, kind, request);
    const result = await follow<Result & { id?: string }>(() => getJob(services, id, POLL_SECONDS));
    await copyCalibration(result.id, own, kept);
    return result;
  } finally {
    await runner.close();
    await rm(folder, { recursive: true, force: true });
  }
}
