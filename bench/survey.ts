import { Random } from "../shared/core/numerics/random.ts";
import { quantile } from "../shared/core/numerics/statistics.ts";
import { InputError } from "../shared/errors.ts";
import { calibrate } from "../shared/features/calibrations/calibrate.ts";
import { calibrations } from "../shared/features/calibrations/job.ts";
import { CalibrationRequestSchema } from "../shared/features/calibrations/request-schemas.ts";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import { transientServices } from "../shared/features/transient-services.ts";
import { parse } from "../shared/platform/requests/parse.ts";
import type { Market, Quote } from "../shared/quant/market/market.ts";
import { volMarket } from "../shared/quant/training/sample-chain.ts";
import { STREAMS } from "../shared/quant/training/streams.ts";
import { syntheticMarket } from "../shared/quant/training/synthetic-market.ts";
import { runJobHere } from "./support/in-process.ts";
import { figure, printTable } from "./support/timing.ts";

const MARKETS = 10_000;
/** A global search takes up to a thousand times as long as the fast path, so only every so many markets get one. Neither is a multiple of 5, so some of those are absurd. */
const SEARCH_EVERY: Record<string, number> = { "rough-bergomi": 1249 };
const USUALLY_EVERY = 99;

type Distortion = (quotes: Quote[], random: Random) => Quote[];
const withVols = (quotes: Quote[], change: (vol: number, quote: Quote) => number): Quote[] =>
  quotes.map((quote) => ({ ...quote, impliedVol: change(quote.impliedVol as number, quote) }));

const ABSURDITIES: Distortion[] = [
  (quotes, random) => withVols(quotes, () => random.logUniform(0.01, 3.9)),
  (quotes, random) => withVols(quotes, (vol) => (random.chance(0.05) ? random.logUniform(0.001, 9) : vol)),
  (quotes) => withVols(quotes, (vol) => vol / 200),
  (quotes) => withVols(quotes, (vol) => Math.min(8 * vol, 9.9)),
  (quotes) => withVols(quotes, () => 0.2),
  (quotes) => withVols(quotes, (vol) => Math.min(0.05 / vol, 3)),
  (quotes) => withVols(quotes, (vol, { expiry }) => Math.min((0.1 * vol) / Number(expiry), 3.9)),
  (quotes) => quotes.map((quote) => ({ ...quote, expiry: Number(quote.expiry) / 3000 })),
  (quotes) => quotes.map((quote) => ({ ...quote, expiry: Math.min(Number(quote.expiry) * 40, 99) })),
  (quotes) => quotes.map((quote) => ({ ...quote, strike: 5000 })),
  (quotes, random) => quotes.map((quote) => ({ ...quote, weight: random.logUniform(1e-12, 1e12) })),
  (quotes, random) => quotes.filter(() => random.chance(10 / quotes.length)),
];

/** Every fifth market is absurd. */
function surveyMarket(index: number): { market: Market; isAbsurd: boolean } {
  const random = new Random(STREAMS.survey, index);
  const market = { ...volMarket(syntheticMarket(random)), forwards: undefined, rate: 0.04, dividendYield: 0.015 };
  const isAbsurd = index % 5 === 4;
  return {
    market: isAbsurd ? { ...market, quotes: random.pick(ABSURDITIES)(market.quotes, random) } : market,
    isAbsurd,
  };
}

/** Generated markets, from calm to absurd, through every model. Anything but a finite fit or a clear refusal throws. */
export async function benchSurvey(_: Market[], models: string[]): Promise<void> {
  const services = transientServices();
  const rows: Record<string, string | number>[] = [];
  for (const model of models) {
    const refusals: Record<string, number> = {};
    const times: number[] = [];
    const [usual, absurd] = [0, 1].map(() => ({ searched: 0, above: 0 }));
    for (let index = 0; index < MARKETS; index++) {
      const { market, isAbsurd } = surveyMarket(index);
      const request = { model, market, store: false };
      let fast: Calibration;
      try {
        fast = await calibrate(parse(CalibrationRequestSchema, request), services);
      } catch (error) {
        if (!(error instanceof InputError)) throw new Error(`${model} failed on market ${index}`, { cause: error });
        refusals[error.code] = (refusals[error.code] ?? 0) + 1;
        continue;
      }
      if (JSON.stringify(fast).includes("null"))
        throw new Error(`${model} gave a number that is not finite on market ${index}`);
      times.push(fast.computeMs);
      if (index % (SEARCH_EVERY[model] ?? USUALLY_EVERY) !== 0) continue;
      const { result } = await runJobHere<Calibration>(calibrations, request);
      const tally = isAbsurd ? absurd : usual;
      tally.searched++;
      // A hundredth of a basis point keeps perfect fits from counting as misses.
      if (result && fast.fit.weightedRmse > 1.01 * result.fit.weightedRmse + 1e-6) tally.above++;
    }
    rows.push({
      Model: model,
      Fitted: times.length.toLocaleString("en"),
      Refused:
        Object.entries(refusals)
          .map(([code, count]) => `${count} ${code}`)
          .join(", ") || "0",
      "ms: p50, p99, most": [0.5, 0.99, 1].map((share) => figure(quantile(times, share), 2)).join(", "),
      "Over 1% above the job: usual": `${usual.above} of ${usual.searched}`,
      Absurd: `${absurd.above} of ${absurd.searched}`,
    });
  }
  printTable(`${MARKETS.toLocaleString("en")} generated markets`, rows);
}
