import * as z from "zod";
import { JOB_KINDS } from "../../../shared/features/job-kinds.ts";
import type { JobKind } from "../../../shared/platform/jobs/kind.ts";
import {
  IdempotencyHeadersSchema,
  JobPathSchema,
  JobSummarySchema,
  jobSchema,
  MAX_WAIT_SECONDS,
  WaitQuerySchema,
} from "../../../shared/platform/jobs/schemas.ts";
import { cancelJob, getJob, listJobs } from "../../../shared/platform/jobs/status.ts";
import { submitJob } from "../../../shared/platform/jobs/submit.ts";
import { parse } from "../../../shared/platform/requests/parse.ts";
import { PAGE_QUERY, pageSchema } from "../../../shared/platform/requests/schemas.ts";
import { marketRequest, readJson, readMarketRequest } from "../body.ts";
import { jsonBody, jsonReply, type Route } from "../route.ts";

const tags = ["Jobs"];
const JobSchema = jobSchema(JOB_KINDS.map(({ api }) => api.result));
const ListQuerySchema = z.strictObject(PAGE_QUERY);

/** The IETF draft quotes the key, and most clients do not. The prefix keeps callers apart from the scheduler. */
function idempotencyKey(header: string | undefined): string | undefined {
  const headers = { "Idempotency-Key": header?.replace(/^"(.*)"$/, "$1") };
  const key = parse(IdempotencyHeadersSchema, headers)["Idempotency-Key"];
  return key && `client:${key}`;
}

function submitRoute(kind: JobKind): Route {
  const { operationId, summary, description, request, example, takesChain, needsAdmin } = kind.api;
  const location = z.object({ Location: z.string().meta({ description: "The path at which to read the job." }) });
  return {
    spec: {
      method: "post",
      path: `/v1/jobs/${kind.name}`,
      operationId,
      summary,
      description,
      tags,
      request: {
        headers: IdempotencyHeadersSchema,
        ...(takesChain ? marketRequest(request, example) : { body: jsonBody(request, example) }),
      },
      responses: { 202: { ...jsonReply("The job is accepted.", JobSchema), headers: location } },
    },
    access: needsAdmin ? "admin" : undefined,
    async handle(context, services) {
      const key = idempotencyKey(context.req.header("idempotency-key"));
      const job = await submitJob(
        services,
        kind,
        await (takesChain ? readMarketRequest : readJson)(context, request),
        key,
      );
      return context.json(job as object, 202, { location: `/v1/jobs/${job.id}` });
    },
  };
}

export const jobRoutes: Route[] = [
  ...JOB_KINDS.map(submitRoute),
  {
    spec: {
      method: "get",
      path: "/v1/jobs",
      operationId: "listJobs",
      summary: "List jobs",
      tags,
      request: { query: ListQuerySchema },
      responses: { 200: jsonReply("Jobs, without their results.", pageSchema("JobPage", JobSummarySchema)) },
    },
    handle: async (context, services) =>
      context.json((await listJobs(services, parse(ListQuerySchema, context.req.query()))) as object),
  },
  {
    spec: {
      method: "get",
      path: "/v1/jobs/{id}",
      operationId: "getJob",
      summary: "Read a job, or wait for it",
      tags,
      request: { params: JobPathSchema, query: WaitQuerySchema },
      responses: { 200: jsonReply("The job, with its result once it has succeeded.", JobSchema) },
    },
    async handle(context, services) {
      const { wait, detail } = parse(WaitQuerySchema, context.req.query());
      const job = await getJob(services, context.req.param("id") as string, Math.min(wait, MAX_WAIT_SECONDS));
      const summarise = detail === "summary" && JOB_KINDS.find(({ name }) => name === job.kind)?.api.summarise;
      return context.json((summarise && job.result ? { ...job, result: summarise(job.result) } : job) as object);
    },
  },
  {
    spec: {
      method: "post",
      path: "/v1/jobs/{id}/cancel",
      operationId: "cancelJob",
      summary: "Cancel a job",
      tags,
      request: { params: JobPathSchema },
      responses: { 200: jsonReply("The job: cancelled, or as it was if it had already ended.", JobSchema) },
    },
    handle: async (context, services) =>
      context.json((await cancelJob(services, context.req.param("id") as string)) as object),
  },
];
