import * as z from "zod";
import { CalibrationIdSchema } from "../../../shared/features/calibrations/request-schemas.ts";
import { getCalibration, getSummary } from "../../../shared/features/calibrations/store.ts";
import { marksCsv, quoteMarksCsv } from "../../../shared/features/marks/csv.ts";
import { marksOf } from "../../../shared/features/marks/marks.ts";
import { quoteMarksOf } from "../../../shared/features/marks/quotes.ts";
import {
  FORMAT_QUERY,
  MarksQuerySchema,
  MarksSchema,
  QuoteMarksQuerySchema,
  QuoteMarksSchema,
} from "../../../shared/features/marks/schemas.ts";
import { jsonOrCsv, jsonOrCsvReply } from "../csv-reply.ts";
import { type Route, route } from "../route.ts";

const tags = ["Calibrations"];
const params = z.object({ id: CalibrationIdSchema });

export const marksRoutes: Route[] = [
  route({
    method: "get",
    path: "/v1/calibrations/{id}/marks",
    operationId: "getCalibrationMarks",
    summary: "Read a calibration's vols by tenor and delta",
    description:
      "For any model: the vol at the money, risk reversals, butterflies, vols by delta or moneyness, forward vols and variance-swap strikes.",
    tags,
    params,
    query: MarksQuerySchema.extend(FORMAT_QUERY),
    responses: { 200: jsonOrCsvReply("A row for each tenor.", MarksSchema) },
    async handle({ params: { id }, query }, services, context) {
      const marks = await marksOf(await getSummary(services.store, id), query, services);
      return jsonOrCsv(context, query.format, marks, marksCsv);
    },
  }),
  route({
    method: "get",
    path: "/v1/calibrations/{id}/quotes",
    operationId: "getCalibrationQuotes",
    summary: "Read a calibration's quotes with model prices and deltas",
    description: "Each fitted quote with its type, its price at the market's vol and at the model's, and its delta.",
    tags,
    params,
    query: QuoteMarksQuerySchema.extend(FORMAT_QUERY),
    responses: { 200: jsonOrCsvReply("A row for each fitted quote.", QuoteMarksSchema) },
    async handle({ params: { id }, query }, { store }, context) {
      return jsonOrCsv(context, query.format, quoteMarksOf(await getCalibration(store, id), query), quoteMarksCsv);
    },
  }),
];
