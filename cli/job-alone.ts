import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dataFolder } from "../infra/local/data-folder.ts";
import type { Runner } from "../infra/local/runner.ts";
import { localServices } from "../infra/local/services.ts";
import { copyExamples } from "../shared/features/calibrations/example-store.ts";
import { getCalibration, saveCalibration } from "../shared/features/calibrations/store.ts";
import { JOB_KINDS } from "../shared/features/job-kinds.ts";
import type { JobKind } from "../shared/platform/jobs/kind.ts";
import { runQueued } from "../shared/platform/jobs/run-task.ts";
import { getJob } from "../shared/platform/jobs/status.ts";
import { submitJob } from "../shared/platform/jobs/submit.ts";
import { parse } from "../shared/platform/requests/parse.ts";
import { MemoryQueue } from "../shared/platform/storage/memory-queue.ts";
import type { ObjectStore } from "../shared/platform/storage/object-store.ts";
import { follow, POLL_SECONDS } from "./follow.ts";
import { interruptible } from "./signals.ts";

/** About what it takes to start worker threads. Many jobs end sooner. */
const IN_THIS_THREAD_MS = 400;

interface Naming {
  calibrationId?: string;
  previous?: string | Naming;
  underlyings?: Record<string, Naming>;
}

function calibrationsOf(request: Naming | string = {}): (string | undefined)[] {
  if (typeof request === "string") return [request];
  const { calibrationId, previous, underlyings = {} } = request;
  return [calibrationId, ...[previous ?? [], Object.values(underlyings)].flat().flatMap(calibrationsOf)];
}

async function copyCalibration(id: string | undefined, from: () => ObjectStore, to: () => ObjectStore): Promise<void> {
  if (id !== undefined) await saveCalibration(to(), id, await getCalibration(from(), id));
}

/**
 * Runs a job on this machine's cores, in a folder of its own. The data folder is opened only for a calibration that
 * the request names, or that the job stores.
 */
export async function runAlone<Result>(name: string, body: object): Promise<Result> {
  const kind = JOB_KINDS.find((each) => each.name === name) as JobKind;
  const request = parse(kind.api.request, body) as Naming;
  const folder = await mkdtemp(join(tmpdir(), "smilefit-"));
  let runner: Runner | undefined;
  const cleanUp = async (): Promise<void> => {
    await runner?.close();
    await rm(folder, { recursive: true, force: true });
  };
  try {
    const { queue, ...rest } = localServices(folder);
    const here = new MemoryQueue();
    const services = { ...rest, queue: here };
    const [own, kept] = [() => services.store, () => localServices(dataFolder()).store];
    for (const named of calibrationsOf(request)) await copyCalibration(named, kept, own);
    const { id } = await submitJob(services, kind, request);
    const deadline = performance.now() + IN_THIS_THREAD_MS;
    await runQueued(services, [kind], () => performance.now() < deadline);
    if (here.bodies.length > 0) {
      await queue.send(here.bodies, id);
      runner = (await import("../infra/local/runner.ts")).startRunner(folder);
    }
    const result = await interruptible(
      follow<Result & { id?: string }>(() => getJob(services, id, POLL_SECONDS)),
      cleanUp,
    );
    await copyCalibration(result.id, own, kept);
    if (result.id) await copyExamples(own(), kept());
    return result;
  } finally {
    await cleanUp();
  }
}
