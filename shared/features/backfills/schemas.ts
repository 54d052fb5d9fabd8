import * as z from "zod";
import type { TableFile } from "../../core/tables/file.ts";
import { PROBLEMS, type ProblemCode } from "../../errors.ts";
import { UnreadableSchema } from "../../platform/requests/schemas.ts";
import { CalibrationRequestSchema } from "../calibrations/request-schemas.ts";
import { DatasetIdSchema } from "../datasets/schemas.ts";
import { SwapTenorSchema } from "../markets/convention-schemas.ts";
import { FileOptionsSchema } from "../markets/file-schemas.ts";
import { PricingMarketSchema, UnderlyingSchema } from "../markets/schemas.ts";
import { NightlyCalibrationSchema, SnapshotRequestSchema } from "../nightly/schemas.ts";

/** Ten days of every listed share. The result lists each, and must fit in one reply. */
export const MAX_MARKETS = 50_000;
/** Twenty years of daily files. */
const MAX_FILES = 5000;

/** A file that came as the body itself. No JSON can pass for one, so a workbook's sheets need no checking. */
export class UploadedFile {
  readonly content: TableFile;

  constructor(content: TableFile) {
    this.content = content;
  }
}

const SettingsSchema = CalibrationRequestSchema.omit({
  market: true,
  polish: true,
  previous: true,
  whatIf: true,
  store: true,
  detail: true,
});
export type Settings = z.infer<typeof SettingsSchema>;

export const BackfillRequestSchema = z
  .strictObject({
    ...SettingsSchema.shape,
    markets: z.array(SnapshotRequestSchema).min(1).max(MAX_MARKETS).optional().meta({
      description: "The markets, in any order. Give one of `markets`, `file` and `datasetIds`.",
    }),
    file: z
      .custom<string | UploadedFile>((file) => typeof file === "string" || file instanceof UploadedFile, "Give text")
      .optional()
      .meta({ type: "string", description: "The text of a file of markets." }),
    datasetIds: z.array(DatasetIdSchema).min(1).max(MAX_FILES).optional().meta({
      description: "Files of markets of any size, each stored by `POST /v1/datasets?raw=true`.",
    }),
    market: PricingMarketSchema.optional(),
    reading: FileOptionsSchema.meta({ id: "FileOptions", description: "How the files are read." }).optional(),
  })
  .refine(
    ({ markets, file, datasetIds }) => [markets, file, datasetIds].filter((each) => each !== undefined).length === 1,
    {
      error: "Give one of markets, file and datasetIds",
    },
  )
  .meta({
    id: "BackfillRequest",
    description:
      "`market` holds what is stated of every market, such as `rate`. Its `underlying`, `asOf` and `tenor` also pick among those of a file.",
  });
export type BackfillRequest = z.infer<typeof BackfillRequestSchema>;

const SkippedMarketSchema = z
  .object({
    underlying: UnderlyingSchema.optional(),
    asOf: z.string().optional().meta({ description: "Absent where the fault is not that of one day." }),
    tenor: SwapTenorSchema.optional(),
    file: z
      .string()
      .optional()
      .meta({ description: "The name or id of its dataset, if the fault lay in reading that." }),
    reason: z.enum(["superseded", ...(Object.keys(PROBLEMS) as ProblemCode[])]).meta({
      description: "`superseded` by a later market of its day, or the code with which it was refused.",
    }),
    detail: z.string().meta({ description: "The cause, and how to fix it." }),
  })
  .meta({ id: "SkippedMarket" });
export type SkippedMarket = z.infer<typeof SkippedMarketSchema>;

export const BackfillSchema = z
  .object({
    calibrations: z.array(NightlyCalibrationSchema).meta({ description: "By underlying, tenor and date." }),
    skipped: z.array(SkippedMarketSchema).meta({ description: "What was not calibrated, and why." }),
    warnings: UnreadableSchema,
  })
  .meta({ id: "Backfill", description: "The outcome of a backfill." });
export type Backfill = z.infer<typeof BackfillSchema>;
