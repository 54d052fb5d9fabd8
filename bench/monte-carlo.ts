import type { Instrument } from "../shared/features/pricing/instrument-schemas.ts";
import type { Goal } from "../shared/quant/pricers/monte-carlo/limits.ts";
import { runHere } from "../shared/quant/pricers/monte-carlo/run.ts";
import { plainBook } from "./support/books.ts";
import { runPeer } from "./support/peer.ts";
import { printTable, time } from "./support/timing.ts";

const STEPS = 73;
const PATHS = 2 ** 19;
const TARGET_ERROR = 2e-4;

const HESTON = { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.4, rho: -0.7 };
const market = { spot: 100, rate: 0.03, dividendYield: 0.01 };
const call = { type: "call", strike: 100, expiry: 1 } as const;
const fixings = Array.from({ length: STEPS }, (_, i) => (i + 1) / STEPS);

type PeerRuns = Record<"european" | "asian", { seconds: number; standardError: number; paths: number }>;

/** Monte Carlo on one core. */
export async function benchMonteCarlo(): Promise<void> {
  const peer = runPeer<PeerRuns>("monte-carlo.py");
  const rows: Record<string, string | number>[] = [];
  async function compare(
    name: string,
    instrument: Instrument,
    goal: Goal,
    peerSeconds: number,
    perMs: number,
  ): Promise<void> {
    const { p50 } = await time(
      (seed) =>
        runHere(plainBook("heston", HESTON, market, [instrument]), {
          ...goal,
          seed,
        }),
      0,
      5,
    );
    rows.push({
      Case: name,
      Smilefit: p50 * perMs,
      QuantLib: 1000 * peerSeconds * perMs,
      "Times faster": (1000 * peerSeconds) / p50,
    });
  }

  const fixed = { paths: PATHS, stepsPerYear: STEPS, seed: 0 };
  const peerFixed = (peer.european.seconds * PATHS) / peer.european.paths;
  const perStep = 1e6 / (PATHS * STEPS);
  await compare("Heston path-step for a European, ns", { kind: "european", ...call }, fixed, peerFixed, perStep);
  await compare(
    "Heston path-step with spot simulated too, ns",
    { kind: "asian", ...call, fixings: [1], average: "geometric" },
    fixed,
    peerFixed,
    perStep,
  );
  const peerAsian = peer.asian.seconds * (peer.asian.standardError / TARGET_ERROR) ** 2;
  await compare(
    `Heston Asian to an error of ${TARGET_ERROR}, ms`,
    { kind: "asian", ...call, fixings, average: "arithmetic" },
    { targetError: TARGET_ERROR, seed: 0 },
    peerAsian,
    1,
  );
  printTable("Monte Carlo on one core", rows);
}
