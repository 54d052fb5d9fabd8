import * as z from "zod";
import { MAX_DATES } from "../../quant/pricers/monte-carlo/limits.ts";
import { ExpirySchema, OptionTypeSchema } from "../markets/schemas.ts";

export const InstrumentIdSchema = z
  .string()
  .max(200)
  .optional()
  .meta({ description: "Your name for the instrument. Its price repeats it." });

function amount(description: string): z.ZodNumber {
  return z.number().min(1e-12).max(1e15).meta({ description });
}

function level(description: string): z.ZodNumber {
  return z
    .number()
    .min(-1e15)
    .max(1e15)
    .meta({ description: `${description} With any shift added it must be positive.` });
}

function decimal(description: string): z.ZodNumber {
  return z
    .number()
    .min(-100)
    .max(100)
    .meta({ description: `${description}, as a decimal.` });
}

function dates(description: string, least = 1): z.ZodArray<typeof ExpirySchema> {
  return z
    .array(ExpirySchema)
    .min(least)
    .max(MAX_DATES)
    .meta({ description: `${description} In rising order.` });
}

function instrument<Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  id: string,
  description: string,
  shape: Shape,
) {
  const tag = z.literal(kind).meta({ description: "The kind of instrument." });
  return z.strictObject({ kind: tag, id: InstrumentIdSchema, ...shape }).meta({ id: `${id}Instrument`, description });
}

const type = OptionTypeSchema;
const strike = level("In currency.");
const expiry = ExpirySchema;
const notional = amount("In currency; 1 if left out.").default(1);
const monitoring = dates("The times at which spot is watched; without them, it is watched all the time.").optional();

export const InstrumentSchema = z
  .discriminatedUnion("kind", [
    instrument("european", "European", "A call or a put.", { type, strike, expiry }),
    instrument("digital", "Digital", "Pays cash if spot ends above the strike (call) or below it (put).", {
      type,
      strike,
      expiry,
      payout: notional,
    }),
    instrument("asian", "Asian", "A call or a put on the average spot, paid at the last fixing.", {
      type,
      strike,
      fixings: dates("The times that are averaged."),
      average: z.enum(["arithmetic", "geometric"]).default("arithmetic").meta({ description: "The kind of mean." }),
    }),
    instrument("barrier", "Barrier", "A call or a put that starts or ends when spot reaches a level, with no rebate.", {
      type,
      strike,
      expiry,
      barrier: level("The level, in currency."),
      direction: z
        .enum(["up", "down"])
        .meta({ description: "`up` is reached at or above the level, `down` at or below." }),
      knock: z.enum(["in", "out"]).meta({ description: "Whether reaching it starts the option or ends it." }),
      monitoring,
    }),
    instrument("lookback", "Lookback", "A call or a put on the best spot seen.", {
      type,
      strike: level("In currency. Without it, a call's strike is the lowest spot and a put's the highest.").optional(),
      expiry,
      monitoring,
    }),
    instrument("cliquet", "Cliquet", "Pays, at the last reset, the notional times the sum of the periods' returns.", {
      resets: dates("The start of the first period, which may be 0 for now, and the end of each.", 2),
      notional,
      localFloor: decimal("The least return that a period counts").optional(),
      localCap: decimal("The greatest return that a period counts").optional(),
      globalFloor: decimal("The least sum").optional(),
      globalCap: decimal("The greatest sum").optional(),
    }),
    instrument(
      "autocallable",
      "Autocallable",
      "A note that redeems with its coupons once spot is at or above a trigger.",
      {
        observations: dates("The times at which it may redeem. The last is its maturity."),
        notional,
        coupon: decimal("What each observation so far adds to the redemption, as a share of the notional"),
        trigger: amount("The spot at or above which it redeems, in currency."),
        protection: amount("Never called, it repays the notional unless spot ends below this level, in currency."),
        strike: amount("Below the protection it repays the notional times spot over this level, in currency."),
      },
    ),
    instrument(
      "variance-swap",
      "VarianceSwap",
      "Pays the notional times the realised annual variance less the strike squared.",
      {
        fixings: dates("The times between which log returns are taken. The first may be 0 for now.", 2),
        strike: z
          .number()
          .min(0)
          .max(10, "This looks like percent. A vol is a decimal: write 0.2 for 20%")
          .meta({ description: "A vol, as a decimal. With 0, the price is that of the variance." }),
        notional: amount("In currency for each 1.00 of variance; 1 if left out.").default(1),
      },
    ),
  ])
  .meta({ id: "Instrument", description: "What to price, chosen by `kind`." });
export type Instrument = z.infer<typeof InstrumentSchema>;
