// The generated operations, with errors as exceptions, files, large bodies packed, and a wait for jobs.

import { SmilefitError } from "./error.ts";
import { type Client, createClient } from "./generated/client/index.ts";
import { Operations, type Options } from "./generated/sdk.gen.ts";
import type * as api from "./generated/types.gen.ts";
import type { Job, JobResult, Problem } from "./generated/types.gen.ts";
import { type JobOf, resultOf, type WaitOptions } from "./jobs.ts";

export { SmilefitError } from "./error.ts";
export type * from "./generated/types.gen.ts";
export type { JobOf, WaitOptions } from "./jobs.ts";

const TIMEOUT_MS = 60_000;
/** The most that a deployment on Lambda takes as sent. */
const PLAIN_BYTES = 4 * 2 ** 20;
const LOOK_ATTEMPTS = 5;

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

async function packLarge(
  request: Request,
  { serializedBody, body: given }: { serializedBody?: string; body?: unknown },
): Promise<Request> {
  const content = serializedBody ?? (given as string | undefined) ?? "";
  // A character takes at most three bytes, so most bodies need no measuring.
  if (3 * content.length <= PLAIN_BYTES) return request;
  const body = new Blob([content]);
  if (body.size <= PLAIN_BYTES) return request;
  request.headers.set("content-encoding", "gzip");
  const packed = await new Response(body.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  return new Request(request, { body: packed });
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

/** The other fields of a request whose market is a file. Nested ones have dots, as in `fixed.kappa` or `columns.strike`. */
export type FileParameters = NonNullable<api.CreateCalibrationData["query"]> &
  Pick<api.Market, "forwards" | "rateCurve" | "dividends"> &
  Record<`${string}.${string}`, string | number | boolean>;

/** The options of `createCalibration`, `createCalibrationJob` or `createMarket` for a vendor's file. */
export function fromFile(
  file: string | Uint8Array,
  parameters: FileParameters = {},
  headers: Record<string, string> = {},
): { body: never } {
  const query = Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [name, Array.isArray(value) ? JSON.stringify(value) : value]),
  );
  const options = { body: file, query, bodySerializer: null, headers: { ...headers, "Content-Type": "text/csv" } };
  return options as unknown as { body: never };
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
    client.interceptors.error.use((error, response) => (response ? errorOf(error, response) : error));
    super({ client });
  }

  /** Gives a job's result, or throws its error. It rides out a few failed looks in a row. */
  waitForJob<Result = JobResult>(
    job: JobOf<Result> | string,
    { onProgress, signal }: WaitOptions = {},
  ): Promise<Result> {
    const id = typeof job === "string" ? job : job.id;
    const look = async (attempt = 1): Promise<Job> => {
      try {
        return await this.getJob({ path: { id }, query: { wait: onProgress ? 1 : 20 }, signal });
      } catch (error) {
        const { status = 500 } = error as SmilefitError;
        if (signal?.aborted || attempt === LOOK_ATTEMPTS || (status < 500 && status !== 429)) throw error;
        await new Promise((resolve) => setTimeout(resolve, 100 * 2 ** attempt));
        return look(attempt + 1);
      }
    };
    return resultOf<Result>(look, onProgress);
  }
}
