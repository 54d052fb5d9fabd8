import * as z from "zod";

/** The parameters that settle how any table is read. */
export const TABLE_OPTIONS = {
  sheet: z
    .string()
    .min(1)
    .max(64)
    .optional()
    .meta({ description: "The sheet of a workbook that has several tables: its name, or its number from 1." }),
  dateOrder: z
    .enum(["dmy", "mdy", "ymd"])
    .optional()
    .meta({ description: "The order of day, month and year in dates such as 03/04/26." }),
  decimal: z.enum(["point", "comma"]).optional().meta({ description: "The decimal mark." }),
};
