import { Hono } from "hono";
import { InputError } from "../../shared/errors.ts";
import type { Services } from "../../shared/service/services.ts";
import { problemResponse } from "./problem.ts";
import { ROUTES } from "./routes/index.ts";

/** The whole API, as a function from Request to Response. Lambda and the local server are adapters around it. */
export function createApp(services: Services): Hono {
  const app = new Hono();
  for (const { spec, handle } of ROUTES) {
    app.on(spec.method, spec.path.replaceAll(/\{(\w+)\}/g, ":$1"), (context) => handle(context, services));
  }

  app.notFound(({ req: { method, path } }) => {
    const allowed = [...new Set(app.routes.map((route) => route.method))].filter(
      (other) => app.router.match(other, path)[0].length > 0,
    );
    if (allowed.length === 0) {
      return problemResponse(
        new InputError("not-found", `There is no ${path.slice(0, 200)}. /docs lists the endpoints`),
      );
    }
    const response = problemResponse(
      new InputError("method-not-allowed", `Use ${allowed.join(" or ")} here, not ${method}`),
    );
    response.headers.set("allow", allowed.join(", "));
    return response;
  });

  app.onError((error, { req }) => {
    if (error instanceof InputError) return problemResponse(error);
    console.error(`${req.method} ${JSON.stringify(req.path)} failed:`, error);
    return problemResponse(
      new InputError("internal", "The fault is the service's, and its log has the cause. It is safe to try again"),
    );
  });
  return app;
}
