import * as z from "zod";
import { listModels } from "../../../shared/features/models/list.ts";
import { ModelListSchema } from "../../../shared/features/models/schemas.ts";
import { jsonReply, type Route, route } from "../route.ts";

const HealthSchema = z.object({ status: z.literal("ok").meta({ description: "Always `ok`." }) }).meta({ id: "Health" });

export const serviceRoutes: Route[] = [
  route({
    method: "get",
    path: "/health",
    operationId: "getHealth",
    summary: "Check that the service is ready",
    description: "Answers once the service can calibrate.",
    tags: ["Service"],
    responses: { 200: jsonReply("The service is ready.", HealthSchema) },
    access: "public",
    handle: (_request, _services, context) => context.json({ status: "ok" }),
  }),
  route({
    method: "get",
    path: "/v1/models",
    operationId: "listModels",
    summary: "List the models",
    description: "Each with its parameters, their default bounds, and the version of its live network.",
    tags: ["Service"],
    responses: { 200: jsonReply("All the models.", ModelListSchema) },
    handle: async (_request, services, context) => context.json(await listModels(services)),
  }),
];
