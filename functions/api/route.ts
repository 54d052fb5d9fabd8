import type { ResponseConfig, RouteConfig, ZodRequestBody } from "@asteasolutions/zod-to-openapi";
import type { Context } from "hono";
import type * as z from "zod";
import type { Services } from "../../shared/platform/services.ts";

/** One operation: its entry in openapi.yaml, and its handler. A handler reports bad input by throwing an InputError. */
export interface Route {
  spec: RouteConfig & { operationId: string; summary: string; tags: string[] };
  /** Who may call it where keys are needed. By default, any desk. */
  access?: "public" | "admin";
  handle(context: Context, services: Services): Response | Promise<Response>;
}

export function jsonBody(schema: z.ZodType, example?: unknown): ZodRequestBody {
  return { required: true, content: { "application/json": { schema, example } } };
}

export function jsonReply(description: string, schema: z.ZodType): ResponseConfig {
  return { description, content: { "application/json": { schema } } };
}
