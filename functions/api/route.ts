import type { ResponseConfig, RouteConfig } from "@asteasolutions/zod-to-openapi";
import type { Context } from "hono";
import type * as z from "zod";
import { InputError } from "../../shared/errors.ts";
import { parse } from "../../shared/platform/requests/parse.ts";
import type { Services } from "../../shared/platform/services.ts";
import type { Body } from "./body.ts";

/** API Gateway allows 30 seconds, which must also cover a cold start, the upload and the store. */
export const BUDGET_MS = {
  usual: 10_000,
  /** For a request that hands work in, and so has no job to turn to. */
  submission: 25_000,
};

type Operation = Pick<RouteConfig, "method" | "path" | "description" | "responses"> & {
  operationId: string;
  summary: string;
  tags: string[];
};

/** One operation: its entry in openapi.yaml, and its handler. `route` makes one. */
export interface Route {
  spec: Operation & Pick<RouteConfig, "request">;
  /** Who may call it where keys are needed. By default, any desk. */
  access?: "public" | "admin";
  /** How long it may compute. */
  budgetMs: number;
  /** What to do instead, for a request that is past its budget of work. Name the job, if there is one. */
  whenTooSlow?: string;
  handle(context: Context, services: Services): Promise<Response>;
}

type Fields<Parsed> = z.ZodType<Parsed> & { shape: z.ZodRawShape };

interface Definition<Params, Query, Headers, Content>
  extends Operation,
    Partial<Pick<Route, "access" | "budgetMs" | "whenTooSlow">> {
  params?: Fields<Params>;
  query?: Fields<Query>;
  headers?: Fields<Headers>;
  body?: Body<Content>;
  /** Reports bad input by throwing an InputError. `context` is for making the reply. */
  handle(
    request: { params: Params; query: Query; headers: Headers; body: Content },
    services: Services,
    context: Context,
  ): Response | Promise<Response>;
}

/** A path that breaks its schema names nothing that exists. Only a PUT, which would create it, is invalid instead. */
function parsePath<Params>(schema: Fields<Params>, { req }: Context): Params {
  try {
    return parse(schema, req.param());
  } catch (error) {
    if (req.method === "PUT" || !(error instanceof InputError)) throw error;
    throw new InputError("not-found", `Nothing has this path. ${error.message}`);
  }
}

/** A route whose schemas are declared once: they are both its specification and the check of each request. */
export function route<Params = undefined, Query = undefined, Headers = undefined, Content = undefined>(
  definition: Definition<Params, Query, Headers, Content>,
): Route {
  const {
    params,
    query,
    headers,
    body,
    access,
    budgetMs = BUDGET_MS.usual,
    whenTooSlow,
    handle,
    ...operation
  } = definition;
  const headerNames = Object.keys(headers?.shape ?? {});
  const request = { params, headers, query: query ?? body?.query, body: body?.spec } as RouteConfig["request"];
  return {
    spec: { ...operation, request },
    access,
    budgetMs,
    whenTooSlow,
    async handle(context, services) {
      const { req } = context;
      const parsed = {
        params: (params && parsePath(params, context)) as Params,
        query: (query && parse(query, req.query())) as Query,
        headers: (headers &&
          parse(headers, Object.fromEntries(headerNames.map((name) => [name, req.header(name)])))) as Headers,
        body: (body && (await body.read(context))) as Content,
      };
      return handle(parsed, services, context);
    },
  };
}

export function jsonReply(description: string, schema: z.ZodType): ResponseConfig {
  return { description, content: { "application/json": { schema } } };
}
