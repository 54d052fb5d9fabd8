import * as z from "zod";
import { CalibrationIdSchema } from "../../../shared/features/calibrations/request-schemas.ts";
import { getCalibration, getSummary } from "../../../shared/features/calibrations/store.ts";
import { marksOf } from "../../../shared/features/marks/marks.ts";
import { quoteMarksOf } from "../../../shared/features/marks/quotes.ts";
import {
  FORMAT_QUERY,
  MarksQuerySchema,
  MarksSchema,
  QuoteMarksQuerySchema,
  QuoteMarksSchema,
} from "../../../shared/features/marks/schemas.ts";
import { type Route, route } from "../route.ts";
import { jsonOrFile, jsonOrFileReply } from "../table-reply.ts";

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
    responses: { 200: jsonOrFileReply("A row for each tenor.", MarksSchema) },
    async handle({ params: { id }, query }, services, context) {
      const calibration = await getSummary(services.store, id);
      const marks = await marksOf(calibration, query, services);
      return jsonOrFile(context, query.format, marks, async () => [
        (await import("../../../shared/views/tables/marks.ts")).marksTable(marks),
      ]);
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
    responses: { 200: jsonOrFileReply("A row for each fitted quote.", QuoteMarksSchema) },
    async handle({ params: { id }, query }, { store }, context) {
      const calibration = await getCalibration(store, id);
      return jsonOrFile(context, query.format, quoteMarksOf(calibration, query), async (marks) => [
        (await import("../../../shared/views/tables/quotes.ts")).quotesTable(marks),
      ]);
    },
  }),
];
