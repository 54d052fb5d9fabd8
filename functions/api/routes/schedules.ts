import type { Context } from "hono";
import * as z from "zod";
import { UnderlyingSchema } from "../../../shared/features/markets/schemas.ts";
import { deleteSchedule, getSchedule, listSchedules, setSchedule } from "../../../shared/features/nightly/schedules.ts";
import { ScheduleListSchema, ScheduleRequestSchema, ScheduleSchema } from "../../../shared/features/nightly/schemas.ts";
import { parse } from "../../../shared/platform/requests/parse.ts";
import { PAGE_QUERY } from "../../../shared/platform/requests/schemas.ts";
import { readJson } from "../body.ts";
import { jsonBody, jsonReply, type Route } from "../route.ts";

const tags = ["Nightly"];
const path = "/v1/schedules/{underlying}";
const params = z.object({ underlying: UnderlyingSchema });
const ListQuerySchema = z.strictObject(PAGE_QUERY);

const underlyingOf = ({ req }: Context): string => parse(params, req.param()).underlying;

export const scheduleRoutes: Route[] = [
  {
    spec: {
      method: "put",
      path,
      operationId: "setSchedule",
      summary: "Enrol an underlying in the nightly run",
      description: "Spell it exactly as its markets do. This replaces its earlier schedule.",
      tags,
      request: { params, body: jsonBody(ScheduleRequestSchema, { models: ["heston"] }) },
      responses: { 200: jsonReply("The schedule.", ScheduleSchema) },
    },
    async handle(context, { store }) {
      const schedule = { underlying: underlyingOf(context), ...(await readJson(context, ScheduleRequestSchema)) };
      await setSchedule(store, schedule);
      return context.json(schedule);
    },
  },
  {
    spec: {
      method: "get",
      path: "/v1/schedules",
      operationId: "listSchedules",
      summary: "List the enrolled underlyings",
      description: "In alphabetical order, whatever their case and punctuation.",
      tags,
      request: { query: ListQuerySchema },
      responses: { 200: jsonReply("A page of schedules.", ScheduleListSchema) },
    },
    handle: async (context, { store }) =>
      context.json(await listSchedules(store, parse(ListQuerySchema, context.req.query()))),
  },
  {
    spec: {
      method: "get",
      path,
      operationId: "getSchedule",
      summary: "Read an underlying's schedule",
      description: "An underlying that is not enrolled is not found.",
      tags,
      request: { params },
      responses: { 200: jsonReply("The schedule.", ScheduleSchema) },
    },
    handle: async (context, { store }) => context.json(await getSchedule(store, underlyingOf(context))),
  },
  {
    spec: {
      method: "delete",
      path,
      operationId: "deleteSchedule",
      summary: "Take an underlying out of the nightly run",
      description: "Its markets and calibrations stay.",
      tags,
      request: { params },
      responses: { 200: jsonReply("The schedule that was deleted.", ScheduleSchema) },
    },
    handle: async (context, { store }) => context.json(await deleteSchedule(store, underlyingOf(context))),
  },
];
