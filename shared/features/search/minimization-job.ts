import { compileFormula } from "../../core/expressions/formula.ts";
import { Random } from "../../core/numerics/random.ts";
import { latinHypercube, UNDEFINED_COST } from "../../core/solvers/evolution.ts";
import { FORMULA_EFFORT, formulaProblem } from "../../core/solvers/formula-problem.ts";
import { searchSettings } from "../../core/solvers/search-settings.ts";
import { UnitCube } from "../../core/solvers/unit-cube.ts";
import { type BoxProblem, boxSearch, type SearchSettings } from "../../core/solvers/vectors.ts";
import { InputError } from "../../errors.ts";
import type { JobKind } from "../../platform/jobs/kind.ts";
import { bestSoFar, type Presentation, searchReport } from "./report.ts";
import { firstRound, searchSteps } from "./rounds.ts";
import {
  type Minimization,
  type MinimizationRequest,
  MinimizationRequestSchema,
  MinimizationSchema,
} from "./schemas.ts";

interface Spec extends MinimizationRequest {
  settings: SearchSettings;
}

const PROBES = 500;

function problemOf({ expression, variables }: MinimizationRequest): BoxProblem {
  const ranges = Object.values(variables);
  const bounds = { lower: ranges.map(({ min }) => min), upper: ranges.map(({ max }) => max) };
  return formulaProblem(compileFormula(expression, Object.keys(variables)), bounds);
}

function presentation({ variables }: MinimizationRequest): Presentation {
  return {
    point: (point) => Object.fromEntries(Object.keys(variables).map((name, i) => [name, point[i]])),
    value: (cost) => cost,
  };
}

function nowhereDefined(): InputError {
  const message = "The expression has no finite value at any point tried: narrow the bounds to where it is defined";
  return new InputError("invalid-request", message, "/expression");
}

async function requireDefined(problem: BoxProblem): Promise<void> {
  const cube = new UnitCube(problem);
  for (const point of latinHypercube(new Random(0), PROBES, cube.dimension)) {
    if ((await problem.costs([cube.toBox(point)])).every(Number.isFinite)) return;
  }
  throw nowhereDefined();
}

export const minimizations: JobKind<MinimizationRequest, Spec, unknown, unknown, Minimization> = {
  name: "minimizations",
  api: {
    operationId: "createMinimizationJob",
    summary: "Minimise a formula by global search",
    request: MinimizationRequestSchema,
    result: MinimizationSchema,
    example: {
      expression: "(1 - x)^2 + 100 * (y - x^2)^2",
      variables: { x: { min: -5, max: 5 }, y: { min: -5, max: 5 } },
    },
  },

  async plan(request) {
    const problem = problemOf(request);
    const settings = searchSettings([problem], FORMULA_EFFORT, request.optimizer);
    await requireDefined(problem);
    return { spec: { ...request, settings }, ...firstRound(settings) };
  },

  ...searchSteps(async ({ spec }: { spec: Spec }) => {
    const show = presentation(spec);
    return {
      search: boxSearch([problemOf(spec)], spec.settings),
      best: (state) => bestSoFar(state, show),
      async finish(state) {
        const { exact, cost } = state.problems[0].best;
        if (cost === UNDEFINED_COST) throw nowhereDefined();
        const search = searchReport(spec.settings, state, show);
        return { point: show.point(exact, 0), value: cost, evaluations: state.evaluations, search };
      },
    };
  }),
};
