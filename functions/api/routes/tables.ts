import * as z from "zod";
import { namedTables } from "../../../shared/core/tables/named-tables.ts";
import { InputError } from "../../../shared/errors.ts";
import { CalibrationIdSchema } from "../../../shared/features/calibrations/request-schemas.ts";
import { getCalibration } from "../../../shared/features/calibrations/store.ts";
import { JOB_KINDS } from "../../../shared/features/job-kinds.ts";
import { JobPathSchema } from "../../../shared/platform/jobs/schemas.ts";
import { getJob } from "../../../shared/platform/jobs/status.ts";
import { TablesSchema } from "../../../shared/platform/requests/data-table-schemas.ts";
import { type Route, route } from "../route.ts";
import { jsonOrFile, jsonOrFileReply } from "../table-reply.ts";

const query = z.strictObject({
  format: z
    .enum(["csv", "xlsx", "json"])
    .default("csv")
    .meta({ description: "A workbook and JSON have every table, with the meaning and the unit of each column." }),
  sheet: z.string().max(64).optional().meta({ description: "The one table to give. CSV is the first by default." }),
});
const responses = { 200: jsonOrFileReply("The tables.", TablesSchema) };

export const tableRoutes: Route[] = [
  route({
    method: "get",
    path: "/v1/calibrations/{id}/table",
    operationId: "getCalibrationTable",
    summary: "Read a calibration as CSV or a workbook",
    description:
      "The tables are `summary`, `marks`, `grid`, `localVol`, `expiries`, `quotes`, `excluded`, `parameters`, any list of parameters such as `slices`, and `warnings`.",
    tags: ["Calibrations"],
    whenTooSlow: "Ask for one table with sheet, or page through /v1/calibrations/{id}/quotes",
    params: z.object({ id: CalibrationIdSchema }),
    query,
    responses,
    async handle({ params: { id }, query: { format, sheet } }, services, context) {
      const { calibrationTables } = await import("../../../shared/views/tables/workbook.ts");
      const calibration = await getCalibration(services.store, id);
      const reply = await calibrationTables(calibration, services, format === "csv" ? (sheet ?? "summary") : sheet);
      return jsonOrFile(context, format, reply, async () => reply.tables, sheet ? `${id}-${sheet}` : id);
    },
  }),
  route({
    method: "get",
    path: "/v1/jobs/{id}/table",
    operationId: "getJobTable",
    summary: "Read a priced book or a backfill as CSV or a workbook",
    description:
      "A book's tables include `trades`, with one trade a row, `total`, `vegaByExpiry`, `ladder`, `repricing` and `warnings`. A backfill's include `calibrations` and `skipped`.",
    tags: ["Jobs"],
    params: JobPathSchema,
    query,
    responses,
    async handle({ params: { id }, query: { format, sheet } }, services, context) {
      const { kind, status, result } = await getJob(services, id);
      const tablesOf = JOB_KINDS.find(({ name }) => name === kind)?.api.tables;
      if (!tablesOf) throw new InputError("not-found", `A job of ${kind} has no tables: read /v1/jobs/${id}`);
      if (status !== "succeeded")
        throw new InputError("conflict", `The job is ${status}, and has tables only once it has succeeded`);
      const tables = namedTables(tablesOf(result), sheet);
      return jsonOrFile(
        context,
        format,
        { tables, warnings: undefined },
        async () => tables,
        sheet ? `${id}-${sheet}` : id,
      );
    },
  }),
];
