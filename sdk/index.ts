// The generated operations, with errors as exceptions, large bodies packed, and a wait for jobs.
import { type Client, createClient } from "./generated/client/index.ts";
import { Operations } from "./generated/sdk.gen.ts";
import type { Job, JobResult, Problem } from "./generated/types.gen.ts";

export type * from "./generated/types.gen.ts";

const TIMEOUT_MS = 60_000;
/** The most that a deployment on Lambda takes as sent. */
const PLAIN_BYTES = 4 * 2 ** 20;
const LOOK_ATTEMPTS = 5;

export interface SmilefitOptions {
  /** Such as http://127.0.0.1:8787. */
  url: string;
  apiKey?: string;
}

export interface WaitOptions {
  /** Called every second or so until the job ends. */
  onProgress?: (job: Job) => void;
  /** Ends the wait. The job goes on. */
  signal?: AbortSignal;
}

/** A refusal, a fault of the service, or a job that did not succeed. */
export class SmilefitError extends Error {
  override readonly name = "SmilefitError";
  /** `gateway` is a reply that is not Smilefit's own, such as API Gateway's 413, 429 or 503. */
  readonly code: Problem["code"] | "cancelled" | "gateway";
  /** The HTTP status. A job's failure has none. */
  readonly status?: number;
  readonly errors: NonNullable<Problem["errors"]>;

  constructor({ code, detail, status, errors = [] }: Partial<Omit<Problem, "code">> & Pick<SmilefitError, "code">) {
    super(detail);
    this.code = code;
    this.status = status;
    this.errors = errors;
  }
}

function errorOf(body: unknown, { status, url }: Response): SmilefitError {
  if (typeof (body as Problem)?.detail === "string") return new SmilefitError(body as Problem);
  const cause = { 413: "the body is too large", 429: "there are too many requests a second" }[status];
  const detail = `${new URL(url).origin} answered ${status}: ${cause ?? "the reply is not Smilefit's"}`;
  return new SmilefitError({ code: "gateway", status, detail });
}

async function packLarge(request: Request, { serializedBody }: { serializedBody?: string }): Promise<Request> {
  const body = new Blob([serializedBody ?? ""]);
  if (body.size <= PLAIN_BYTES) return request;
  request.headers.set("content-encoding", "gzip");
  const packed = await new Response(body.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  return new Request(request, { body: packed });
}

/** The result of a job, from looks at it that each wait a while. */
export async function resultOf<Result = JobResult>(
  look: () => Promise<Job>,
  onProgress?: WaitOptions["onProgress"],
): Promise<Result> {
  for (;;) {
    const job = await look();
    if (job.status === "succeeded") return job.result as Result;
    if (job.error) throw new SmilefitError(job.error);
    if (job.status === "cancelled") throw new SmilefitError({ code: "cancelled", detail: "The job was cancelled" });
    onProgress?.(job);
  }
}

export class Smilefit extends Operations {
  /** For a call by method and path. */
  declare readonly client: Client;

  constructor({ url, apiKey }: SmilefitOptions) {
    const client = createClient({
      baseUrl: url,
      auth: apiKey,
      throwOnError: true,
      redirect: "error",
      fetch: (request) =>
        fetch(request, { signal: AbortSignal.any([(request as Request).signal, AbortSignal.timeout(TIMEOUT_MS)]) }),
    });
    client.interceptors.request.use(packLarge);
    client.interceptors.error.use((error, response) => (response ? errorOf(error, response) : error));
    super({ client });
  }

  /** Gives a job's result, or throws its error. It rides out a few failed looks in a row. */
  waitForJob<Result = JobResult>({ id }: { id: string }, { onProgress, signal }: WaitOptions = {}): Promise<Result> {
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
