import { InputError, inRequest } from "../../errors.ts";
import type { JobKind, Round } from "../../platform/jobs/kind.ts";
import { bookValue } from "../../quant/pricers/monte-carlo/estimate.ts";
import type { Goal } from "../../quant/pricers/monte-carlo/limits.ts";
import { conclude, firstRound, type RunResult, type RunState, runShard } from "../../quant/pricers/monte-carlo/run.ts";
import type { Tally } from "../../quant/pricers/monte-carlo/tally.ts";
import { withNames } from "../../quant/pricers/monte-carlo/warnings.ts";
import { gatherRisk } from "../../quant/risk/gather.ts";
import { type RiskRound, riskRound, shardsOf } from "../../quant/risk/round.ts";
import { type RiskOutput, runRiskShard } from "../../quant/risk/shard.ts";
import { EXAMPLE_CALIBRATION_ID } from "../calibrations/request-schemas.ts";
import { type BookSpec, type ReadBook, readBook } from "./book.ts";
import { bookRequest, namingLines } from "./book-file.ts";
import { chooseProbes, type Probe, repricingOf, withProbes } from "./book-repricing.ts";
import { type Simulation, SimulationSchema } from "./book-result-schemas.ts";
import { allStudies, planRisk, withRisk } from "./book-risk.ts";
import {
  BookFileOptionsSchema,
  DEFAULT_PATHS,
  type SimulationRequest,
  SimulationRequestSchema,
} from "./book-schemas.ts";
import { type Pinned, pinUnderlyings } from "./book-sources.ts";
import { bookTables } from "./book-tables.ts";
import { bookWarnings } from "./book-warnings.ts";

interface Spec extends BookSpec {
  probes: Probe[];
  hasRisk: boolean;
}

/** Version 0.1.0 stored one source, whose market and instruments already included any shift. */
type FirstSpec = Omit<Pinned, "pointer"> & Pick<Spec, "instruments" | "greeks" | "goal">;

/** The rounds of the prices, and then one of risk. The rounds of version 0.1.0 have no phase. */
type State =
  | { phase: "prices"; run: RunState }
  | { phase: "risk"; round: RiskRound; priced: Simulation; floors: number[] }
  | { phase?: undefined };

/** About the share of a job with risk that its prices take. */
const PRICES_SHARE = 0.2;

function upgraded(spec: Spec | FirstSpec): Spec {
  if ("underlyings" in spec) return spec;
  const { instruments, greeks, goal, ...source } = spec;
  return {
    underlyings: [{ ...source, pointer: "", fixings: [] }],
    instruments,
    greeks,
    goal,
    probes: [],
    hasRisk: greeks,
  };
}

function goalOf({ paths, targetError, stepsPerYear, seed }: SimulationRequest): Goal {
  if (targetError === undefined) return { seed, stepsPerYear, paths: paths ?? DEFAULT_PATHS };
  if (paths === undefined) return { seed, stepsPerYear, targetError };
  throw new InputError("invalid-request", "Give paths or targetError, not both", "/paths");
}

function roundOf(run: RunState, { hasRisk }: Spec): Round<State> {
  const progress = ((hasRisk ? PRICES_SHARE : 1) * run.work) / run.expectedWork;
  return { shards: run.shards, state: { phase: "prices", run }, progress };
}

function pricedOf(spec: Spec, book: ReadBook, { prices, paths, steps, warnings }: RunResult): Simulation {
  const { instruments, underlyings, probes } = spec;
  const own = prices.slice(0, instruments.length);
  const total = bookValue(book, own);
  const nameOf = (position: number): string | undefined => {
    const { id, line } = instruments[position];
    return id || (line === undefined ? undefined : `on line ${line}`);
  };
  return {
    prices: own.map(({ value, standardError }, i) => {
      const { id, line, kind, quantity } = instruments[i];
      return { id, line, kind, quantity, status: book.trades[i].payoff.status, price: value, standardError };
    }),
    total: { price: total.value, standardError: total.standardError },
    repricing: probes.length > 0 ? repricingOf(underlyings, book, probes, prices.slice(own.length)) : undefined,
    paths,
    steps,
    warnings: [...bookWarnings(spec, book), ...warnings].map((warning) => withNames(warning, nameOf)),
  };
}

export const prices: JobKind<SimulationRequest, Spec | FirstSpec, State, Tally | RiskOutput, Simulation> = {
  name: "prices",
  api: {
    operationId: "createPricesJob",
    summary: "Price a book by Monte Carlo, with its risk",
    description:
      "Runs to a number of paths or to a standard error. Every instrument works with every model that has paths.",
    request: SimulationRequestSchema,
    result: SimulationSchema,
    fromTable: {
      description:
        "One trade a row, with a column for each term. The other fields go in the query: nested ones with dots (`risk.theta=true`), lists as JSON.",
      options: BookFileOptionsSchema.shape,
      read: bookRequest,
      example: {
        csv: "id,kind,quantity,type,strike,expiry\nhedge,european,-20,put,95,1\nupside,digital,50,call,110,0.5",
        query: { calibrationId: EXAMPLE_CALIBRATION_ID },
      },
    },
    tables: bookTables,
    example: {
      model: "heston",
      parameters: { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.4, rho: -0.7 },
      market: { spot: 100, rate: 0.03, dividendYield: 0.01 },
      instruments: [{ kind: "asian", type: "call", strike: 100, fixings: [0.25, 0.5, 0.75, 1], average: "arithmetic" }],
      targetError: 0.001,
    },
  },

  async plan(request, services) {
    const { instruments, correlations, greeks, risk } = request;
    const underlyings = await pinUnderlyings(request, services);
    const stated = { underlyings, correlations, instruments, greeks, risk, goal: goalOf(request) };
    const book = namingLines(instruments, () => readBook(stated));
    const probes = await Promise.all(
      underlyings.map((source, asset) => chooseProbes(source, asset, book, services.store)),
    );
    const advice = { "model-breakdown": "POST /v1/prices gives European options without paths" };
    const run = inRequest({ advice }, () => firstRound(withProbes(book, probes.flat()), stated.goal));
    // Making them now refuses, at submission, any risk that cannot be given.
    const studies = allStudies(await planRisk(stated, book, services));
    if (studies.length > 0) riskRound(studies, stated.goal, { paths: run.end, stepsPerYear: run.stepsPerYear });
    const spec = { ...stated, probes: probes.flat(), hasRisk: studies.length > 0 };
    return { spec, ...roundOf(run, spec) };
  },

  async shard({ spec: stored, state, services }, index) {
    if (!state.phase) return [];
    const spec = upgraded(stored);
    const book = readBook(spec);
    if (state.phase === "prices") return runShard(withProbes(book, spec.probes), spec.goal, state.run, index);
    return runRiskShard((await planRisk(spec, book, services)).studies, spec.goal, state.round, index);
  },

  async reduce({ spec: stored, state, services }, outputs) {
    const spec = upgraded(stored);
    const book = readBook(spec);
    // The totals of version 0.1.0 had another form, so its run starts again.
    if (!state.phase) return roundOf(firstRound(book, spec.goal), spec);
    if (state.phase === "risk") {
      const plan = await planRisk(spec, book, services);
      const results = gatherRisk(allStudies(plan), state.round, outputs as RiskOutput[], state.floors);
      return {
        result: withRisk({ ...state.priced, riskPaths: Math.min(...state.round.paths) }, spec, book, plan, results),
      };
    }
    const next = conclude(withProbes(book, spec.probes), spec.goal, state.run, outputs as Tally[]);
    if (!("prices" in next)) return roundOf(next, spec);
    const priced = pricedOf(spec, book, next);
    if (!spec.hasRisk) return { result: priced };
    const round = riskRound(allStudies(await planRisk(spec, book, services)), spec.goal, next);
    const floors = next.prices.map(({ rare, standardError, rounding }) => (rare ? standardError : rounding));
    return { shards: shardsOf(round).length, state: { phase: "risk", round, priced, floors }, progress: 1 };
  },
};
