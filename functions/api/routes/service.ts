import * as z from "zod";
import { listModels } from "../../../shared/features/models/list.ts";
import { ModelListSchema } from "../../../shared/features/models/schemas.ts";
import { checkHealth } from "../../../shared/platform/health.ts";
import { UnreadableSchema } from "../../../shared/platform/requests/schemas.ts";
import { jsonReply, type Route, route } from "../route.ts";

const HealthSchema = z
  .object({
    status: z.literal("ok").meta({ description: "Always `ok`: a service that is failing answers 503." }),
    store: z.literal("ok").meta({ description: "The store took a write and a read within the last second." }),
    workers: z.enum(["ok", "elsewhere"]).meta({ description: "`elsewhere` on AWS, where alarms watch the workers." }),
    warnings: UnreadableSchema,
  })
  .meta({ id: "Health" });

export const serviceRoutes: Route[] = [
  route({
    method: "get",
    path: "/health",
    operationId: "getHealth",
    summary: "Check that the service is ready",
    description: "Answers 503, `unavailable`, while the store or this server's workers are failing.",
    tags: ["Service"],
    responses: { 200: jsonReply("The service is ready.", HealthSchema) },
    access: "public",
    handle: async (_request, services, context) => context.json(await checkHealth(services)),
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
