import { InputError, inRequest } from "../../errors.ts";
import type { JobKind, Round } from "../../platform/jobs/kind.ts";
import { carryCurve } from "../../quant/market/carry.ts";
import { shifted } from "../../quant/market/shift.ts";
import { modelWith } from "../../quant/models/registry.ts";
import { Book } from "../../quant/pricers/monte-carlo/book.ts";
import {
  conclude,
  firstRound,
  type Goal,
  type RunResult,
  type RunState,
  runShard,
} from "../../quant/pricers/monte-carlo/run.ts";
import type { Tally } from "../../quant/pricers/monte-carlo/simulate.ts";
import { warningAbout } from "../../quant/pricers/monte-carlo/warnings.ts";
import {
  DEFAULT_PATHS,
  type Simulation,
  type SimulationRequest,
  SimulationRequestSchema,
  SimulationSchema,
} from "./book-schemas.ts";
import type { Instrument } from "./instrument-schemas.ts";
import { payoffOf, shiftedTerms, termWarnings } from "./instruments.ts";
import { type ResolvedSource, resolveSource, sourceWarnings } from "./source.ts";

interface Spec extends Omit<ResolvedSource, "model"> {
  model: string;
  instruments: Instrument[];
  greeks: boolean;
  goal: Goal;
}

function bookOf({ model, parameters, market, instruments, greeks, expiries }: Spec): Book {
  const process = modelWith(model, "process", "Simulation", "/model").process(parameters);
  const carry = carryCurve(market, expiries);
  const payoffs = instruments.map((instrument, i) => payoffOf(instrument, carry, `/instruments/${i}`));
  payoffs.forEach(({ dates, continuous }, i) => {
    if (carry.spot === undefined && (continuous || dates[0] === 0)) {
      const message = `/instruments/${i} looks at today's spot, which the market lacks: give spot, to the calibration if there is one`;
      throw new InputError("missing-carry", message, "/market/spot");
    }
    // Asking now refuses, at submission, a market that does not reach every date.
    for (const time of dates) carry.at(time);
  });
  const curves = {
    forward: (years: number) => carry.at(years).forward,
    discount: (years: number) => carry.at(years).discount,
    forwardPerSpot: (years: number) => carry.at(years).forwardPerSpot ?? 1,
    breaks: carry.exTimes,
  };
  return new Book(process, curves, payoffs, greeks);
}

function goalOf({ paths, targetError, stepsPerYear, seed }: SimulationRequest): Goal {
  if (targetError === undefined) return { seed, stepsPerYear, paths: paths ?? DEFAULT_PATHS };
  if (paths === undefined) return { seed, stepsPerYear, targetError };
  throw new InputError("invalid-request", "Give paths or targetError, not both", "/paths");
}

function roundOf(state: RunState): Round<RunState> {
  return { shards: state.shards, state, progress: state.work / state.expectedWork };
}

function resultOf(spec: Spec, book: Book, run: RunResult): Simulation {
  const { instruments, market } = spec;
  const expiries = book.payoffs.map(({ expiry }) => expiry);
  return {
    ...run,
    prices: run.prices.map((price, i) => ({ id: instruments[i].id, ...price })),
    warnings: [
      ...termWarnings(instruments, carryCurve(market), expiries.map(book.market.forward)),
      ...warningAbout(
        "follows-futures-curve",
        book.payoffs.map(({ terminal }) => market.onFutures === true && !terminal),
        "the path rolls along the curve of futures. For an option on one future, give its price as spot, and a dividendYield equal to the rate.",
      ),
      ...sourceWarnings(spec, Math.max(...expiries)),
      ...run.warnings,
    ],
  };
}

export const prices: JobKind<SimulationRequest, Spec, RunState, Tally[], Simulation> = {
  name: "prices",
  api: {
    operationId: "createPricesJob",
    summary: "Price a book by Monte Carlo",
    description:
      "Runs to a number of paths or to a standard error. Every instrument works with every model that has dynamics.",
    request: SimulationRequestSchema,
    result: SimulationSchema,
    example: {
      model: "heston",
      parameters: { v0: 0.04, kappa: 2, theta: 0.05, sigma: 0.4, rho: -0.7 },
      market: { spot: 100, rate: 0.03, dividendYield: 0.01 },
      instruments: [{ kind: "asian", type: "call", strike: 100, fixings: [0.25, 0.5, 0.75, 1], average: "arithmetic" }],
      targetError: 0.001,
    },
  },

  async plan(request, services) {
    const { model, market: stated, ...source } = await resolveSource(request, services);
    // The paths are those of the shifted underlying, so the market and the book are both moved by the shift.
    const market = { ...shifted(stated), shift: undefined };
    const instruments = request.instruments.map((each, i) =>
      shiftedTerms(each, stated.shift ?? 0, `/instruments/${i}`),
    );
    const { greeks } = request;
    const spec = { ...source, model: model.name, market, instruments, greeks, goal: goalOf(request) };
    const advice = { "model-breakdown": "POST /v1/prices gives European options without paths" };
    return { spec, ...roundOf(inRequest({ advice }, () => firstRound(bookOf(spec), spec.goal))) };
  },

  shard: async ({ spec, state }, index) => runShard(bookOf(spec), spec.goal, state, index),

  async reduce({ spec, state }, outputs) {
    const book = bookOf(spec);
    const next = conclude(book, spec.goal, state, outputs);
    return "prices" in next ? { result: resultOf(spec, book, next) } : roundOf(next);
  },
};
