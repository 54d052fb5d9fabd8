import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRunner } from "../infra/local/runner.ts";
import { localServices } from "../infra/local/services.ts";
import { parse } from "../shared/contract/parse.ts";
import { type Simulation, SimulationRequestSchema } from "../shared/contract/simulation.ts";
import { prices } from "../shared/jobs/prices.ts";
import { getJob } from "../shared/jobs/status.ts";
import { submitJob } from "../shared/jobs/submit.ts";
import { resolveSource } from "../shared/service/pricing-source.ts";
import { follow, POLL_SECONDS } from "./follow.ts";

/** Runs the job on this machine's cores, in a folder of its own. The data folder is read only for `calibrationId`. */
export async function priceAlone(body: unknown): Promise<Simulation> {
  const request = parse(SimulationRequestSchema, body);
  const { engine, parameters, market } = await resolveSource(
    request,
    localServices(process.env.SMILEFIT_DATA ?? ".smilefit"),
  );
  const folder = await mkdtemp(join(tmpdir(), "smilefit-"));
  const runner = startRunner(folder);
  try {
    const services = localServices(folder);
    const source = { calibrationId: undefined, model: engine.model.name, parameters, market };
    const { id } = await submitJob(services, prices, { ...request, ...source });
    return await follow(() => getJob(services, id, POLL_SECONDS));
  } finally {
    await runner.close();
    await rm(folder, { recursive: true, force: true });
  }
}
