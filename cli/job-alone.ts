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
import type { Services } from "../shared/platform/services.ts";
import { MemoryQueue } from "../shared/platform/storage/memory-queue.ts";
import type { ObjectStore } from "../shared/platform/storage/object-store.ts";
import { follow, POLL_SECONDS } from "./follow.ts";
import { interruptible } from "./signals.ts";

/** About what it takes to start worker threads. Many jobs end sooner. */
const IN_THIS_THREAD_MS = 400;
/** At Ctrl-C, a write that was under way may still add a file to the folder. */
const REMOVAL_RETRIES = 3;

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

/** A folder that lasts for one command, and a way to run a job in it on this machine's cores. */
export interface Workspace {
  services: Services;
  run<Result>(name: string, body: object): Promise<Result>;
}

const kindCalled = (name: string): JobKind => JOB_KINDS.find((each) => each.name === name) as JobKind;

/** The folder is removed afterwards, and at Ctrl-C. */
export async function withWorkspace<Outcome>(use: (workspace: Workspace) => Promise<Outcome>): Promise<Outcome> {
  const folder = await mkdtemp(join(tmpdir(), "smilefit-"));
  let runner: Runner | undefined;
  const cleanUp = async (): Promise<void> => {
    await runner?.close();
    await rm(folder, { recursive: true, force: true, maxRetries: REMOVAL_RETRIES });
  };
  try {
    const { queue, ...rest } = localServices(folder);
    const here = new MemoryQueue();
    const services = { ...rest, queue: here };
    async function run<Result>(name: string, body: object): Promise<Result> {
      const kind = kindCalled(name);
      const { id } = await submitJob(services, kind, parse(kind.api.request, body));
      const deadline = performance.now() + IN_THIS_THREAD_MS;
      await runQueued(services, [kind], () => performance.now() < deadline);
      if (here.bodies.length > 0) {
        await queue.send(here.bodies.splice(0), id);
        runner ??= (await import("../infra/local/runner.ts")).startRunner(folder);
      }
      return follow<Result>(() => getJob(services, id, POLL_SECONDS));
    }
    return await interruptible(use({ services, run }), cleanUp);
  } finally {
    await cleanUp();
  }
}

/** Runs a job with no server. The data folder is opened only for a calibration that the request names, or that the job stores. */
export async function runAlone<Result>(name: string, body: object): Promise<Result> {
  const request = parse(kindCalled(name).api.request, body) as Naming;
  return withWorkspace(async ({ services, run }) => {
    const [own, kept] = [() => services.store, () => localServices(dataFolder()).store];
    for (const named of calibrationsOf(request)) await copyCalibration(named, kept, own);
    const result = await run<Result & { id?: string }>(name, body);
    await copyCalibration(result.id, own, kept);
    if (result.id) await copyExamples(own(), kept());
    return result;
  });
}
