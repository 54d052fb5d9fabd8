// Monte Carlo on one core, against QuantLib: `npm run build && npx tsx bench/monte-carlo.ts`.
// The peer needs QuantLib in the Python named by $PYTHON, by default python3.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median } from "../shared/numerics/statistics.ts";
import { Book } from "../shared/pricing/monte-carlo/book.ts";
import { dynamicsOf } from "../shared/pricing/monte-carlo/models.ts";
import type { Payoff } from "../shared/pricing/monte-carlo/payoff.ts";
import { asian, european } from "../shared/pricing/monte-carlo/payoffs.ts";
import { roughVols } from "../shared/pricing/monte-carlo/rough-vols.ts";
import { type Goal, runHere } from "../shared/pricing/monte-carlo/run.ts";

const STEPS = 73;
const PATHS = 2 ** 19;
const TARGET_ERROR = 2e-4;

const heston = dynamicsOf("heston", { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.4, rho: -0.7 });
const forwardPerSpot = (years: number): number => Math.exp(0.02 * years);
const market = {
  forward: (years: number) => 100 * forwardPerSpot(years),
  discount: (years: number) => Math.exp(-0.03 * years),
  forwardPerSpot,
  breaks: [],
};
const call = { type: "call", strike: 100, expiry: 1 } as const;
const fixings = Array.from({ length: STEPS }, (_, i) => (i + 1) / STEPS);

/** The median over five seeds, after one run to warm up. */
function secondsOf(work: (seed: number) => unknown): number {
  const times = [0, 1, 2, 3, 4, 5].map((seed) => {
    const start = performance.now();
    work(seed);
    return (performance.now() - start) / 1000;
  });
  return median(times.slice(1));
}

const script = fileURLToPath(new URL("peers/monte-carlo.py", import.meta.url));
const peer: Record<"european" | "asian", { seconds: number; standardError: number; paths: number }> = JSON.parse(
  execFileSync(process.env.PYTHON ?? "python3", [script], { encoding: "utf8" }),
);

function compare(name: string, payoff: Payoff, goal: Goal, peerSeconds: number, unit: string, perSecond: number): void {
  const seconds = secondsOf((seed) => runHere(new Book(heston, market, [payoff]), { ...goal, seed }));
  const [ours, theirs] = [seconds, peerSeconds].map((time) => `${(time * perSecond).toPrecision(3)} ${unit}`);
  console.log(`${name}: ${ours}, QuantLib ${theirs}, ${(peerSeconds / seconds).toFixed(0)}x`);
}

const fixed = { paths: PATHS, stepsPerYear: STEPS, seed: 0 };
const peerFixed = (peer.european.seconds * PATHS) / peer.european.paths;
const perStep = 1e9 / (PATHS * STEPS);
compare("Heston path-step, European", european(call), fixed, peerFixed, "ns", perStep);
const wholePath = asian({ ...call, fixings: [1], average: "geometric" });
compare("Heston path-step, spot simulated too", wholePath, fixed, peerFixed, "ns", perStep);
compare(
  `Heston Asian to an error of ${TARGET_ERROR}`,
  asian({ ...call, fixings, average: "arithmetic" }),
  { targetError: TARGET_ERROR, seed: 0 },
  peer.asian.seconds * (peer.asian.standardError / TARGET_ERROR) ** 2,
  "ms",
  1000,
);

const grid = {
  slices: [{ years: 1, start: 0, end: 16 }],
  logMoneyness: Float64Array.from({ length: 16 }, (_, i) => 0.04 * (i - 10)),
};
const cases = Array.from({ length: 32 }, (_, i) => ({
  eta: 1 + i / 20,
  rho: -0.7,
  forwardVariance: [{ until: 1, value: 0.04 }],
  grid,
}));
const smiles = secondsOf((seed) => roughVols(0.1, cases, { paths: 16_384, steps: 64, seed }));
console.log(
  `Rough Bergomi smile of 16 strikes, 16,384 paths of 64 steps: ${((1000 * smiles) / cases.length).toPrecision(3)} ms`,
);
