import { compileFormula } from "../shared/core/expressions/formula.ts";
import { Random } from "../shared/core/numerics/random.ts";
import { InputError } from "../shared/errors.ts";
import { CalibrationRequestSchema } from "../shared/features/calibrations/request-schemas.ts";
import { fileRequest } from "../shared/features/markets/file-request.ts";
import { parse } from "../shared/platform/requests/parse.ts";
import { buildSurface } from "../shared/quant/market/build-surface.ts";
import { symbolReader } from "../shared/quant/market/files/symbols.ts";
import { cboeFile } from "./support/cboe-file.ts";
import { figure, printTable } from "./support/timing.ts";

const SECONDS_EACH = 20;
const MAX_MS = 1000;
const MAX_MB = 1000;
/** An edit takes up to this many characters. Now and then it repeats them enough to show a reader that is quadratic. */
const LONGEST_EDIT = 60;
const MOST_REPEATS = 20_000;
/** Of an input that fails. Its number gives the whole of it again. */
const SHOWN_CHARACTERS = 600;

// biome-ignore format: one list
const TOKENS = [
  ",", ";", "\t", '"', "\n", "\r\n", " ", "-", ".", "%", "0", "9", "1e999", "NaN", "/", ":", "(", ")", "^", "*", "|", "C", "P", "\0", "é",
  "__proto__", "constructor", "Strike", "Bid", "Ask", "IV", "Expiry", "Forward", "Rate", "Date", "put", "3M", "2026-02-30", "max(", "[",
];

/** Cuts, repeats, swaps and inserts, now and then at great length. */
function mutated(text: string, random: Random): string {
  let result = text;
  for (let edits = 1 + random.below(4); edits > 0; edits--) {
    const at = Math.floor(result.length * random.uniform() ** 2);
    const end = at + Math.floor(random.logUniform(1, LONGEST_EDIT)) - 1;
    const piece = random.chance(0.6) ? random.pick(TOKENS) : result.slice(at, end);
    if (random.chance(0.1)) result = result.replaceAll(random.pick(TOKENS), random.pick(TOKENS));
    else
      result =
        result.slice(0, at) +
        piece.slice(0, LONGEST_EDIT).repeat(random.chance(0.03) ? random.below(MOST_REPEATS) : random.below(3)) +
        result.slice(end);
  }
  return result;
}

const MATRIX = "Spot;100\nExpiry;Forward;90;100;110\n3M;100,4;24,1%;21%;19,5%\n1Y;101,9;23%;21,2%;20%\n";
const OPTION_METRICS =
  "date,exdate,cp_flag,strike_price,best_bid,best_offer\n20260601,20260918,C,95000,7.9,8.1\n20260601,20260918,P,95000,2.2,2.4\n20260601,20260918,C,105000,2.5,2.7\n20260601,20260918,P,105000,6.7,6.9\n";

function readVendorFile(text: string): void {
  const { market } = parse(
    CalibrationRequestSchema,
    fileRequest(text, [
      ["model", "heston"],
      ["asOf", "2026-06-01"],
    ]),
  );
  const { vol, weight, logMoneyness } = buildSurface(market).surface;
  if (![...vol, ...weight, ...logMoneyness].every(Number.isFinite))
    throw new Error("A surface holds a number that is not finite");
}

/** Mutated input to each reader. Anything but a result or a clear refusal, in time and memory, throws. */
export async function benchFuzz(): Promise<void> {
  const readers: Record<string, { seeds: string[]; read(text: string): unknown }> = {
    "Vendors' files": { seeds: [String(cboeFile(2, 8, false)), MATRIX, OPTION_METRICS], read: readVendorFile },
    "Option symbols": {
      seeds: [
        "SPXW  260320C05000000",
        "11 Jan 1075.00 (SPXW1128A1075-E)",
        "BTC-27MAR26-100000-C",
        "SPX US 03/20/26 C5000 Index",
        "AAPL|20260320|150.00C",
      ],
      read: (text) => symbolReader()(text),
    },
    Formulas: {
      seeds: ["(1 - x)^2 + 100 * (y - x^2)^2", "-exp(-0.5 * max(x, y, pi)**2) / sqrt(abs(y))"],
      read: (text) => compileFormula(text, ["x", "y"])([0.5, 2]),
    },
  };
  const rows = Object.entries(readers).map(([name, { seeds, read }]) => {
    let [tried, refused, slowest] = [0, 0, 0];
    for (const end = performance.now() + 1000 * SECONDS_EACH; performance.now() < end; tried++) {
      const random = new Random(tried);
      const text = mutated(random.pick(seeds), random);
      const start = performance.now();
      try {
        read(text);
      } catch (error) {
        if (!(error instanceof InputError))
          throw new Error(`${name}, input ${tried}: ${JSON.stringify(text.slice(0, SHOWN_CHARACTERS))}`, {
            cause: error,
          });
        refused++;
      }
      slowest = Math.max(slowest, performance.now() - start);
      if (slowest > MAX_MS || process.memoryUsage.rss() > MAX_MB * 2 ** 20) {
        throw new Error(
          `${name}, input ${tried} passed a cap, in ${figure(slowest)} ms: ${JSON.stringify(text.slice(0, SHOWN_CHARACTERS))}`,
        );
      }
    }
    return { Reader: name, Inputs: tried, Refused: refused, "Slowest, ms": slowest };
  });
  printTable("Mutated inputs", rows);
}
