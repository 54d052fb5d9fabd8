import * as z from "zod";
import { TABLE_OPTIONS } from "../../platform/requests/table-schemas.ts";
import { COLUMN_NAMES } from "../../quant/market/files/meanings.ts";

/** The parameters that settle how a file is read. */
export const FileOptionsSchema = z.strictObject({
  columns: z
    .partialRecord(z.enum([...COLUMN_NAMES.keys()]), z.string().min(1).max(200))
    .optional()
    .meta({
      description:
        "Overrides of what columns mean, written `columns.strike=K` or `columns.putBid=9`: a header, a column's number from 1, or `none`.",
    }),
  ...TABLE_OPTIONS,
  volUnit: z
    .enum(["decimal", "percent", "bp"])
    .optional()
    .meta({ description: "The unit of vols that have no percent sign." }),
  rateUnit: z
    .enum(["decimal", "percent"])
    .optional()
    .meta({ description: "The unit of the columns of rates and yields that show none." }),
  strikeScale: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta({ description: "The factor that turns the file's strikes into currency.", example: 0.001 }),
  relativeTo: z.enum(["spot", "forward"]).optional().meta({
    description: "What relative strikes, such as 90%, are shares of. The spot, unless the file says otherwise.",
  }),
  premiumScale: z
    .number()
    .positive()
    .max(1e12)
    .optional()
    .meta({ description: "The factor that turns the file's premiums into currency for one unit.", example: 0.01 }),
  types: z.enum(["calls", "puts", "swapped"]).optional().meta({
    description: "What the options are if no column says, or `swapped` if calls and puts are the other way round.",
  }),
  verify: z
    .boolean()
    .optional()
    .meta({ description: "`false` takes the file as it is first read, even if its quotes contradict that reading." }),
  strikeAxis: z
    .enum(["strike", "call-delta", "put-delta", "offset-bp", "offset-percent", "offset-decimal"])
    .optional()
    .meta({
      description:
        "What the bare numbers that head vols are, such as 10, 25, 50, 75, 90. An offset is from the forward.",
    }),
  riskReversal: z
    .enum(["call-less-put", "put-less-call"])
    .optional()
    .meta({ description: "Which way round the file's risk reversals are. Usually the call's vol less the put's." }),
  expiry: z
    .string()
    .max(40)
    .optional()
    .meta({ description: "The expiry of a file that names none: a date, or a tenor such as 3M." }),
  expiryUnit: z
    .enum(["days", "months", "years"])
    .optional()
    .meta({ description: "The unit of expiries that are bare numbers." }),
  expiryTime: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, "Write the time as 17:30")
    .optional()
    .meta({ description: "The hour at which options expire, on the clock of `asOf`. Used when `asOf` has a time." }),
});
