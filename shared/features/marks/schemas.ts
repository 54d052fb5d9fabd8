import * as z from "zod";
import { optionalFigure } from "../../platform/requests/fields.ts";
import { WarningSchema } from "../../platform/requests/schemas.ts";
import { CalibrationSchema, FittedQuoteSchema } from "../calibrations/schemas.ts";
import {
  AtmTypeSchema,
  ButterflyTypeSchema,
  CONVENTIONS,
  DeltaSizeSchema,
  DeltaTypeSchema,
} from "../markets/convention-schemas.ts";
import { ExpirySchema, OptionTypeSchema } from "../markets/schemas.ts";

const MAX_TENORS = 100;
const MAX_COLUMNS = 40;
/** The word that stands for a calibration's own expiries. */
export const LISTED = "listed";

const MONEYNESS_RANGE = "Moneyness is strike / forward, from 0.01 to 20: write 90% as 0.9";
export const MoneynessSchema = z.number(MONEYNESS_RANGE).min(0.01, MONEYNESS_RANGE).max(20, MONEYNESS_RANGE);

const numberIfOne = (text: string): string | number => (Number.isFinite(Number(text)) ? Number(text) : text);

/** A query's list, with commas between its items. */
function commaList<Item extends z.ZodType>(item: Item, most: number, description: string, example: string) {
  return z
    .string()
    .transform((text): unknown[] => [
      ...new Set(text.split(",").flatMap((each) => (each.trim() ? numberIfOne(each.trim()) : []))),
    ])
    .pipe(z.array(item).max(most) as z.ZodType<z.output<Item>[], unknown[]>)
    .optional()
    .meta({ description, example });
}

export const FORMAT_QUERY = {
  format: z.enum(["json", "csv", "xlsx"]).optional().meta({ description: "By default, as the Accept header asks." }),
};

export const MARKS_QUERY = {
  tenors: commaList(
    z.union([z.string().max(40), z.number()]),
    MAX_TENORS,
    `Tenors, dates or years, with commas between; \`${LISTED}\` is every fitted expiry. By default, the usual tenors that the expiries span.`,
    "1M,3M,1Y",
  ),
  deltas: commaList(
    DeltaSizeSchema,
    MAX_COLUMNS,
    "The deltas of the puts and calls. By default 0.1 and 0.25.",
    "0.1,0.25",
  ),
  moneyness: commaList(
    MoneynessSchema,
    MAX_COLUMNS,
    "Strikes as multiples of each forward. By default, none.",
    "0.9,1.1",
  ),
  deltaType: DeltaTypeSchema.optional(),
  atmType: AtmTypeSchema.optional(),
  butterfly: ButterflyTypeSchema.optional(),
};
export const MarksQuerySchema = z.strictObject(MARKS_QUERY);
export type MarksQuery = z.infer<typeof MarksQuerySchema>;

const WingSchema = z
  .object({
    delta: z.number().meta({ description: "The call's delta, and minus the put's.", example: 0.25 }),
    putStrike: optionalFigure("In currency."),
    putVol: optionalFigure("As a decimal."),
    callStrike: optionalFigure("In currency."),
    callVol: optionalFigure("As a decimal."),
    riskReversal: optionalFigure("The call's vol less the put's."),
    butterfly: optionalFigure(
      "The mean of the two vols, or the market strangle's one vol if `butterfly` is `market`, less `atmVol`.",
    ),
  })
  .meta({ id: "DeltaMark", description: "The put and the call of one delta." });

const MoneynessMarkSchema = z
  .object({
    moneyness: z.number().meta({ description: "Strike over forward, both with any shift.", example: 0.9 }),
    strike: z.number().meta({ description: "In currency." }),
    vol: optionalFigure("As a decimal."),
  })
  .meta({ id: "MoneynessMark" });

export const TenorMarksSchema = z
  .object({
    tenor: ExpirySchema,
    years: z
      .number()
      .meta({ description: "The time to that tenor. A month is a twelfth of a year, and a week 7 / 365." }),
    forward: z.number().meta({ description: "In currency." }),
    atmStrike: optionalFigure("The strike at the money, by `atmType`."),
    atmVol: optionalFigure("The vol there, as a decimal."),
    forwardVol: optionalFigure(
      "The vol from the tenor before, or from now, to this one, by total variance at the forward. Absent if that falls.",
    ),
    varianceSwapVol: optionalFigure("The fair strike of a variance swap, as a vol. Absent for normal or shifted vols."),
    byDelta: z.array(WingSchema).meta({ description: "In the order of `deltas`." }),
    byMoneyness: z.array(MoneynessMarkSchema).meta({ description: "In the order of `moneyness`." }),
  })
  .meta({ id: "TenorMarks", description: "The smile at one tenor. A figure that the model cannot give is absent." });
export type TenorMarks = z.infer<typeof TenorMarksSchema>;

const { id, underlying, asOf, model, volType, spot, tenor, forwards } = CalibrationSchema.shape;
const HEADING = {
  calibrationId: id,
  underlying,
  asOf,
  model,
  volType,
  spot,
  tenor,
  deltaType: DeltaTypeSchema,
  forwardDeltaAfter: CONVENTIONS.forwardDeltaAfter,
};
const warnings = z.array(WarningSchema).meta({ description: "Reasons for care." });

export const MarksSchema = z
  .object({
    ...HEADING,
    atmType: AtmTypeSchema,
    butterfly: ButterflyTypeSchema,
    data: z.array(TenorMarksSchema).meta({ description: "The shortest tenor first." }),
    warnings,
  })
  .meta({ id: "Marks", description: "A calibration's vols as traders quote them." });
export type Marks = z.infer<typeof MarksSchema>;

export const QuoteMarksQuerySchema = z.strictObject({
  deltaType: DeltaTypeSchema.optional(),
  offset: z.coerce.number().int().min(0).optional().meta({ description: "How many quotes to skip." }),
  limit: z.coerce.number().int().min(1).optional().meta({ description: "The most to return. By default, all." }),
});
export type QuoteMarksQuery = z.infer<typeof QuoteMarksQuerySchema>;

const QuoteMarkSchema = z
  .object({
    ...FittedQuoteSchema.shape,
    type: OptionTypeSchema,
    marketPrice: z.number().meta({ description: "The price at `marketVol`, in currency, with the market's exercise." }),
    modelPrice: z.number().meta({ description: "The same at `modelVol`." }),
    delta: z.number().meta({ description: "The European delta at `modelVol`, by `deltaType`." }),
  })
  .meta({ id: "QuoteMark" });
export type QuoteMark = z.infer<typeof QuoteMarkSchema>;

export const QuoteMarksSchema = z
  .object({
    ...HEADING,
    forwards,
    data: z.array(QuoteMarkSchema).meta({ description: "By expiry and strike." }),
    warnings,
  })
  .meta({ id: "QuoteMarks", description: "Each fitted quote with its type, the model's price and its delta." });
export type QuoteMarks = z.infer<typeof QuoteMarksSchema>;
