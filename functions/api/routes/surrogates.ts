import {
  RollbackRequestSchema,
  SurrogateListQuerySchema,
  SurrogateListSchema,
  SurrogateSchema,
} from "../../../shared/features/learning/schemas.ts";
import { listSurrogates, rollBack } from "../../../shared/features/learning/surrogates.ts";
import { parse } from "../../../shared/platform/requests/parse.ts";
import { readJson } from "../body.ts";
import { jsonBody, jsonReply, type Route } from "../route.ts";

const tags = ["Surrogates"];

export const surrogateRoutes: Route[] = [
  {
    spec: {
      method: "get",
      path: "/v1/surrogates",
      operationId: "listSurrogates",
      summary: "List the networks' versions",
      description: "For each model, its latest 100 trained versions, the live one and the shipped one.",
      tags,
      request: { query: SurrogateListQuerySchema },
      responses: { 200: jsonReply("The versions, with their scores and which are live.", SurrogateListSchema) },
    },
    handle: async (context, services) =>
      context.json(await listSurrogates(parse(SurrogateListQuerySchema, context.req.query()).model, services)),
  },
  {
    spec: {
      method: "post",
      path: "/v1/surrogates/rollback",
      operationId: "rollBackSurrogate",
      summary: "Put an earlier network live",
      description: "The reply comes once every server serves it. With `version`, the call is safe to repeat.",
      tags,
      request: { body: jsonBody(RollbackRequestSchema, { model: "heston" }) },
      responses: { 200: jsonReply("The network that is now live.", SurrogateSchema) },
    },
    access: "admin",
    handle: async (context, services) =>
      context.json(await rollBack(await readJson(context, RollbackRequestSchema), services)),
  },
];
