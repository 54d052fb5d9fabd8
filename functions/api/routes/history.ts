import { accepts } from "hono/accepts";
import * as z from "zod";
import { readHistory } from "../../../shared/features/nightly/history.ts";
import { historyCsv } from "../../../shared/features/nightly/history-csv.ts";
import { HistoryQuerySchema, HistorySchema } from "../../../shared/features/nightly/history-schemas.ts";
import { type Route, route } from "../route.ts";

const TYPES = { json: "application/json", csv: "text/csv" };

export const historyRoute: Route = route({
  method: "get",
  path: "/v1/history",
  operationId: "getHistory",
  summary: "Read an underlying's parameters over time",
  description: "Newest first. CSV has a line for each calibration, or for each row of a model that has rows.",
  tags: ["Nightly"],
  query: HistoryQuerySchema,
  responses: {
    200: {
      description: "A page of the history.",
      headers: z.object({ Link: z.string().optional().meta({ description: "The next page, if there is one." }) }),
      content: { [TYPES.json]: { schema: HistorySchema }, [TYPES.csv]: { schema: z.string() } },
    },
  },
  async handle({ query: { format, ...query } }, { store }, context) {
    const page = await readHistory(store, query);
    if (page.nextCursor) {
      context.header(
        "link",
        `<?${new URLSearchParams({ ...context.req.query(), cursor: page.nextCursor })}>; rel="next"`,
      );
    }
    const accepted = accepts(context, { header: "Accept", supports: Object.values(TYPES), default: TYPES.json });
    if ((format ? TYPES[format] : accepted) === TYPES.json) return context.json(page);
    const csv = historyCsv(query.underlying, query.model, page.data);
    return context.body(csv, 200, { "content-type": "text/csv; charset=utf-8" });
  },
});
