import { Random } from "../shared/core/numerics/random.ts";
import { mean } from "../shared/core/numerics/statistics.ts";
import { priceOptions } from "../shared/features/pricing/options.ts";
import { transientServices } from "../shared/features/transient-services.ts";
import { MemoryStore } from "../shared/platform/storage/memory-store.ts";
import type { Values } from "../shared/quant/models/parameters.ts";
import { runPeer } from "./support/peer.ts";
import { printTable, time } from "./support/timing.ts";

/** An American option at spot 100. Dividends are pairs of a day and an amount. */
interface Case {
  type: "call" | "put";
  strike: number;
  days: number;
  rate: number;
  dividendYield: number;
  dividends: number[][];
  parameters: Values;
}

interface PeerResult {
  error: number;
  ms: number;
  grid?: number[];
}

type Kind = "yield" | "cash" | "heston";

/** The cases that are timed, the cases whose error is measured, and the default tolerance. */
const SETS = [
  { name: "Black-Scholes, cash dividends", kind: "cash", timed: 12, checked: 200, error: 1e-5 },
  { name: "Black-Scholes, a yield", kind: "yield", timed: 12, checked: 200, error: 1e-5 },
  { name: "Heston", kind: "heston", timed: 8, checked: 60, error: 1e-4 },
] as const;
/** The price at this share of the default tolerance stands for the exact one. The tests hold it to QuantLib's. */
const EXACT = 0.02;

const services = transientServices(new MemoryStore());

function randomCase(kind: Kind, seed: number): Case {
  const random = new Random(seed, kind.length);
  const [days, vol] = [Math.round(random.logUniform(30, 1095)), random.logUniform(0.12, 0.7)];
  const type = kind !== "heston" && seed % 3 === 2 ? "call" : "put";
  const [first, amount] = [Math.ceil(random.uniform(0, Math.min(days - 1, 90))), random.uniform(0.3, 1.5)];
  const exDays = Array.from({ length: kind === "cash" ? Math.ceil((days - first) / 91) : 0 }, (_, i) => first + 91 * i);
  const [v0, theta] = [random.logUniform(0.4, 2), random.logUniform(0.6, 2)].map((factor) => factor * vol * vol);
  const heston = {
    v0,
    kappa: random.logUniform(0.5, 8),
    theta,
    sigma: vol * random.logUniform(1, 6),
    rho: random.uniform(-0.9, 0),
  };
  return {
    type,
    strike: 100 * Math.exp(random.uniform(-1, 1) * Math.min(vol * Math.sqrt(days / 365), 0.4)),
    days,
    rate: random.uniform(0.01, 0.08),
    dividendYield: kind === "yield" ? random.uniform(0, type === "call" ? 0.1 : 0.03) : 0,
    dividends: exDays.map((day) => [day, amount]),
    parameters: kind === "heston" ? heston : { sigma: vol },
  };
}

/** With its Greeks, from a parsed request to the reply. */
async function priceOf(option: Case, tolerance?: number): Promise<number> {
  const { type, strike, days, rate, dividendYield, parameters } = option;
  const dividends = option.dividends.map(([day, amount]) => ({ exDate: day / 365, amount }));
  const { prices } = await priceOptions(
    {
      model: "v0" in parameters ? "heston" : "black-scholes",
      parameters,
      market: { spot: 100, rate, dividendYield, dividends },
      options: [{ type, strike, expiry: days / 365, exercise: "american" }],
      tolerance,
    },
    services,
  );
  return prices[0].price;
}

export async function benchAmerican(): Promise<void> {
  const ours = [];
  for (const { kind, timed, checked, error } of SETS) {
    const cases = [];
    for (let seed = 0; seed < checked; seed++) {
      const option = randomCase(kind, seed);
      const exact = await priceOf(option, EXACT * error);
      cases.push({ ...option, exact, miss: Math.abs((await priceOf(option)) - exact) / option.strike });
    }
    const times = [];
    for (const option of cases.slice(0, timed)) times.push((await time(() => priceOf(option), 0.05)).p50);
    const worst = Math.max(...cases.map(({ miss }) => miss));
    ours.push({ cases: cases.slice(0, timed), error, byIntegral: kind === "yield", ms: mean(times), worst });
  }
  const peers = runPeer<{ differences: PeerResult; integral?: PeerResult }[]>("american.py", ours);
  const rows = ours.map(({ cases, ms, worst }, i) => {
    const { differences, integral } = peers[i];
    return {
      Model: SETS[i].name,
      "Smilefit, ms": ms,
      Error: Math.max(...cases.map(({ miss }) => miss)).toExponential(1),
      "Worst error of many": `${worst.toExponential(1)} of ${SETS[i].checked}`,
      "QuantLib's differences, ms": differences.ms,
      "Their error": differences.error.toExponential(1),
      "Their grid": `${differences.grid?.join(" × ")}`,
      "Times faster": differences.ms / ms,
      ...(integral && { "QdFp, ms": integral.ms, "Its error": integral.error.toExponential(1) }),
    };
  });
  printTable("American options: mean time for one, and worst error as a share of the strike", rows);
}
