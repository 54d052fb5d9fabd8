// The generated operations, with errors as exceptions, files, large bodies packed, and a wait for jobs.

import { packLarge } from "./bodies.ts";
import { SmilefitError } from "./error.ts";
import { type Client, createClient } from "./generated/client/index.ts";
import { Operations, type Options } from "./generated/sdk.gen.ts";
import type * as api from "./generated/types.gen.ts";
import type { Job, JobResult, Problem } from "./generated/types.gen.ts";
import { type JobOf, resultOf, type WaitOptions } from "./jobs.ts";

export { type FileParameters, fromFile } from "./bodies.ts";
export { SmilefitError } from "./error.ts";
export type * from "./generated/types.gen.ts";
export type { JobOf, WaitOptions } from "./jobs.ts";

const TIMEOUT_MS = 60_000;
const POLL_ATTEMPTS = 5;

export interface SmilefitOptions {
  /** Such as http://127.0.0.1:8787. */
  url: string;
  apiKey?: string;
}

function errorOf(body: unknown, { status, url }: Response): SmilefitError {
  if (typeof (body as Problem)?.detail === "string") return new SmilefitError(body as Problem);
  const cause = { 413: "the body is too large", 429: "there are too many requests a second" }[status];
  const detail = `${new URL(url).origin} answered ${status}: ${cause ?? "the reply is not Smilefit's"}`;
  return new SmilefitError({ code: "gateway", status, detail });
}

/** API Gateway cuts a path at a question mark, even an encoded one, so such a name goes in the query as well. */
function repeatName(request: Request): Request | Promise<Request> {
  const name = /\/v1\/schedules\/([^?]*%3F[^?]*)$/i.exec(request.url)?.[1];
  if (!name) return request;
  const { method, headers, signal, redirect } = request;
  const url = `${request.url}?underlying=${name}`;
  return request.text().then((text) => new Request(url, { method, headers, signal, redirect, body: text || null }));
}

async function send(request: Request): Promise<Response> {
  try {
    return await fetch(request, { signal: AbortSignal.any([request.signal, AbortSignal.timeout(TIMEOUT_MS)]) });
  } catch (error) {
    if (request.signal.aborted) throw error;
    const { message } = ((error as Error).cause ?? error) as Error;
    const detail = `${new URL(request.url).origin} is out of reach: ${message}`;
    throw new SmilefitError({ code: "unreachable", detail }, { cause: error });
  }
}

type Submit<Data extends { url: string }, Result> = (options: Options<Data, true>) => Promise<JobOf<Result>>;

export class Smilefit extends Operations {
  /** For a call by method and path. */
  declare readonly client: Client;
  // Each job carries the type of its result to `waitForJob`.
  declare createCalibrationJob: Submit<api.CreateCalibrationJobData, api.GlobalCalibration> &
    Operations["createCalibrationJob"];
  declare createMinimizationJob: Submit<api.CreateMinimizationJobData, api.Minimization> &
    Operations["createMinimizationJob"];
  declare createDiscoveryJob: Submit<api.CreateDiscoveryJobData, api.Discovery> & Operations["createDiscoveryJob"];
  declare createPricesJob: Submit<api.CreatePricesJobData, api.Simulation> & Operations["createPricesJob"];
  declare createRecalibrationJob: Submit<api.CreateRecalibrationJobData, api.Recalibration> &
    Operations["createRecalibrationJob"];
  declare createTrainingJob: Submit<api.CreateTrainingJobData, api.Training> & Operations["createTrainingJob"];
  declare createReviewJob: Submit<api.CreateReviewJobData, api.Review> & Operations["createReviewJob"];

  constructor({ url, apiKey }: SmilefitOptions) {
    const client = createClient({
      baseUrl: url,
      auth: apiKey,
      throwOnError: true,
      redirect: "error",
      fetch: (request) => send(request as Request),
    });
    client.interceptors.request.use(packLarge);
    client.interceptors.request.use(repeatName);
    client.interceptors.error.use((error, response) => (response ? errorOf(error, response) : error));
    super({ client });
  }

  /** Gives a job's result, or throws its error. It rides out a few failed polls in a row. */
  waitForJob<Result = JobResult>(
    job: JobOf<Result> | string,
    { onProgress, signal }: WaitOptions = {},
  ): Promise<Result> {
    const id = typeof job === "string" ? job : job.id;
    const poll = async (attempt = 1): Promise<Job> => {
      try {
        return await this.getJob({ path: { id }, query: { wait: onProgress ? 1 : 20 }, signal });
      } catch (error) {
        const { status = 500 } = error as SmilefitError;
        if (signal?.aborted || attempt === POLL_ATTEMPTS || (status < 500 && status !== 429)) throw error;
        await new Promise((resolve) => setTimeout(resolve, 100 * 2 ** attempt));
        return poll(attempt + 1);
      }
    };
    return resultOf<Result>(poll, onProgress);
  }
}
