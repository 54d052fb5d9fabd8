import { handle } from "@hono/aws-lambda";
import type { Services } from "../../shared/service/services.ts";
import { createApp } from "./app.ts";

/** The handler for API Gateway's events. */
export function apiHandler(services: Services): ReturnType<typeof handle> {
  return handle(createApp(services));
}
