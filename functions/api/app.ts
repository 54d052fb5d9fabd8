import { Hono } from "hono";
import { InputError } from "../../shared/errors.ts";
import type { Services } from "../../shared/service/services.ts";
import { problemResponse } from "./problem.ts";
import type { Route } from "./route.ts";

export function createApp(services: Services, routes: readonly Route[]): Hono {
  const app = new Hono();
  for (const { spec, handle } of routes) {
    app.on(spec.method, spec.path.replaceAll(/\{(\w+)\}/g, ":$1"), (context) => handle(context, services));
  }
  app.onError((error) => {
    if (error instanceof InputError) return problemResponse(error);
    throw error;
  });
  return app;
}
