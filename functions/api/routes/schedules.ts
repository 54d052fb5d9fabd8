import * as z from "zod";
import { UnderlyingSchema } from "../../../shared/features/markets/schemas.ts";
import { deleteSchedule, getSchedule, listSchedules, setSchedule } from "../../../shared/features/nightly/schedules.ts";
import { ScheduleListSchema, ScheduleRequestSchema, ScheduleSchema } from "../../../shared/features/nightly/schemas.ts";
import { PAGE_QUERY } from "../../../shared/platform/requests/schemas.ts";
import { jsonBody } from "../body.ts";
import { jsonReply, type Route, route } from "../route.ts";

const tags = ["Nightly"];
const path = "/v1/schedules/{underlying}";
const params = z.object({ underlying: UnderlyingSchema });
const ListQuerySchema = z.strictObject(PAGE_QUERY);

export const scheduleRoutes: Route[] = [
  route({
    method: "put",
    path,
    operationId: "setSchedule",
    summary: "Enrol an underlying in the nightly run",
    description: "Spell it exactly as its markets do. This replaces its earlier schedule.",
    tags,
    params,
    body: jsonBody(ScheduleRequestSchema, { models: ["heston"] }),
    responses: { 200: jsonReply("The schedule.", ScheduleSchema) },
    async handle({ params, body }, { store }, context) {
      const schedule = { ...params, ...body };
      await setSchedule(store, schedule);
      return context.json(schedule);
    },
  }),
  route({
    method: "get",
    path: "/v1/schedules",
    operationId: "listSchedules",
    summary: "List the enrolled underlyings",
    description: "In alphabetical order, whatever their case and punctuation.",
    tags,
    query: ListQuerySchema,
    responses: { 200: jsonReply("A page of schedules.", ScheduleListSchema) },
    handle: async ({ query }, { store }, context) => context.json(await listSchedules(store, query)),
  }),
  route({
    method: "get",
    path,
    operationId: "getSchedule",
    summary: "Read an underlying's schedule",
    description: "An underlying that is not enrolled is not found.",
    tags,
    params,
    responses: { 200: jsonReply("The schedule.", ScheduleSchema) },
    handle: async ({ params }, { store }, context) => context.json(await getSchedule(store, params.underlying)),
  }),
  route({
    method: "delete",
    path,
    operationId: "deleteSchedule",
    summary: "Take an underlying out of the nightly run",
    description: "Its markets and calibrations stay.",
    tags,
    params,
    responses: { 200: jsonReply("The schedule that was deleted.", ScheduleSchema) },
    handle: async ({ params }, { store }, context) => context.json(await deleteSchedule(store, params.underlying)),
  }),
];
