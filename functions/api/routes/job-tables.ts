import * as z from "zod";
import { WORKBOOK_TYPE, writeWorkbook } from "../../../shared/core/tables/file.ts";
import { writeCsv } from "../../../shared/core/tables/write-csv.ts";
import { InputError } from "../../../shared/errors.ts";
import { JOB_KINDS } from "../../../shared/features/job-kinds.ts";
import { JobPathSchema } from "../../../shared/platform/jobs/schemas.ts";
import { getJob } from "../../../shared/platform/jobs/status.ts";
import { type Route, route } from "../route.ts";

const TableQuerySchema = z.strictObject({
  format: z.enum(["csv", "xlsx"]).default("csv").meta({ description: "A workbook has a sheet for every table." }),
  sheet: z.string().max(64).optional().meta({ description: "The one table to give. CSV is the first by default." }),
});

export const jobTableRoute: Route = route({
  method: "get",
  path: "/v1/jobs/{id}/table",
  operationId: "getJobTable",
  summary: "Read a priced book as CSV or a workbook",
  description:
    "The tables are `trades`, with one trade a row, `total`, `vegaByExpiry`, `ladder`, `repricing` and `warnings`.",
  tags: ["Jobs"],
  params: JobPathSchema,
  query: TableQuerySchema,
  responses: {
    200: {
      description: "The job's result.",
      content: {
        "text/csv": { schema: z.string() },
        [WORKBOOK_TYPE]: { schema: z.string().meta({ format: "binary" }) },
      },
    },
  },
  async handle({ params: { id }, query: { format, sheet } }, services, context) {
    const { kind, status, result } = await getJob(services, id);
    const tablesOf = JOB_KINDS.find(({ name }) => name === kind)?.api.tables;
    if (!tablesOf) throw new InputError("not-found", `A job of ${kind} has no tables: read /v1/jobs/${id}`);
    if (status !== "succeeded")
      throw new InputError("conflict", `The job is ${status}, and has tables only once it has succeeded`);
    const all = tablesOf(result);
    const tables = all.filter(({ name }) => name === (sheet ?? name));
    if (tables.length === 0)
      throw new InputError("not-found", `The result's tables are ${all.map(({ name }) => name).join(", ")}`, "/sheet");
    const headers = { "content-disposition": `attachment; filename="${id}.${format}"` };
    if (format === "csv")
      return context.body(writeCsv(tables[0].header, tables[0].rows), 200, {
        ...headers,
        "content-type": "text/csv; charset=utf-8",
      });
    const workbook = await writeWorkbook(tables.map(({ name, header, rows }) => ({ name, rows: [header, ...rows] })));
    return context.body(workbook, 200, { ...headers, "content-type": WORKBOOK_TYPE });
  },
});
