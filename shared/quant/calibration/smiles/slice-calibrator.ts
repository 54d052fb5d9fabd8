import { InputError } from "../../../errors.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import type { Expiry, ForwardGrid, Surface } from "../../market/surface.ts";
import type { ParameterSet, SliceModel, Values } from "../../models/parameters.ts";
import { type DatedSlice, nearestSlice } from "../../pricers/smiles/slice-prices.ts";
import { Box } from "../box.ts";
import type { Calibrator, Fit, FitSettings, SolverReport } from "../calibrator.ts";
import { leastSquaresSearch } from "../global.ts";
import { meanSquare } from "../objective.ts";
import { parameterWarnings, uncertainty } from "../uncertainty.ts";
import { type SliceProblem, sliceProblems } from "./slice-problem.ts";

export interface FittedSlices {
  vectors: number[][];
  solver: SolverReport;
  warnings?: Warning[];
}

export interface SliceTask {
  expiries: Expiry[];
  problems: SliceProblem[];
  /** The same problems, on a few well-placed quotes. */
  condensed: SliceProblem[];
  settings: FitSettings;
  /** For each problem, the slice of `previous` that is nearest in time, carried to its expiry. */
  anchors?: number[][];
  /** A further start for each problem, from a global search. */
  found?: number[][];
}

/** What is particular to one model of slices. */
export interface SliceFitter {
  model: SliceModel;
  /** A slice in closed form. */
  start(problem: SliceProblem): number[];
  fit(task: SliceTask): FittedSlices;
  /** Arbitrage in the slices, or a breakdown of their formula, at least at the points of the grid. */
  faults(slices: readonly DatedSlice[], grid: ForwardGrid): Warning[];
}

export function datedSlices({ rows }: SliceModel, parameters: ParameterSet): DatedSlice[] {
  const names = Object.keys(rows.columns);
  return (parameters[rows.name] as readonly Values[]).map((row) => ({
    years: row.years,
    vector: names.map((name) => row[name]),
  }));
}

function taskOf({ model }: SliceFitter, surface: Surface, settings: FitSettings): SliceTask {
  const box = new Box(model.rows.columns, settings);
  box.requireQuotes(surface.vol.length);
  const problems = sliceProblems(model, box, surface);
  const earlier = settings.previous && datedSlices(model, settings.previous);
  const anchors =
    earlier &&
    surface.slices.map(({ years }) => {
      const nearest = nearestSlice(earlier, years);
      return [...model.extend(nearest.vector, nearest.years, years)];
    });
  return {
    expiries: surface.slices.map(({ expiry }) => expiry),
    problems,
    condensed: problems.map((problem) => problem.condensed()),
    settings,
    anchors,
  };
}

function report(
  fitter: SliceFitter,
  surface: Surface,
  task: SliceTask,
  { vectors, solver, warnings = [] }: FittedSlices,
): Fit {
  const { model } = fitter;
  const { box } = task.problems[0];
  const modelVols = new Float64Array(surface.vol.length);
  const onBound = new Set<string>();
  const errors = surface.slices.map(({ expiry, start, end }, i) => {
    const cost = meanSquare(task.problems[i].smile, task.problems[i].vols(vectors[i], modelVols.subarray(start, end)));
    if (cost === Infinity) {
      throw new InputError(
        "model-breakdown",
        `The ${model.name} formula breaks down at expiry ${expiry} within \`fixed\` and \`bounds\`: loosen them`,
      );
    }
    const { normal } = task.condensed[i].linearise(box.pointAt(vectors[i]));
    const spread = uncertainty(box, vectors[i], cost, normal, task.problems[i].smile.vol);
    for (const name of spread.onBound) onBound.add(name);
    return spread.standardErrors;
  });

  // A slice's parameters trade off against each other on any data, so only a lack of quotes is worth a warning.
  const thin = surface.slices.filter(({ start, end }) => end - start < box.freeCount).map(({ expiry }) => expiry);
  const unidentified = thin.length > 0 ? [`the slices at ${thin.join(", ")}`] : [];
  const asRows = (rows: number[][]): ParameterSet => ({
    [model.rows.name]: surface.slices.map(({ expiry, years }, i) => ({ expiry, years, ...box.named(rows[i]) })),
  });
  const faults = fitter.faults(
    surface.slices.map(({ years }, i) => ({ years, vector: vectors[i] })),
    surface,
  );
  return {
    parameters: asRows(vectors),
    standardErrors: asRows(errors),
    modelVols,
    solver,
    warnings: [...warnings, ...faults, ...parameterWarnings({ onBound: [...onBound], unidentified })],
  };
}

export function sliceCalibrator(fitter: SliceFitter): Calibrator {
  const unpolished = (vectors: number[][]): FittedSlices => ({
    vectors,
    solver: { iterations: 0, stop: "unpolished" },
  });
  return {
    async calibrate(surface, settings) {
      const task = taskOf(fitter, surface, settings);
      return report(
        fitter,
        surface,
        task,
        settings.polish === false ? unpolished(task.condensed.map(fitter.start)) : fitter.fit(task),
      );
    },

    search(surface, settings) {
      const task = taskOf(fitter, surface, settings);
      return {
        problems: task.condensed.map((problem) =>
          leastSquaresSearch(problem, problem.box, async () => [problem.box.pointAt(fitter.start(problem))]),
        ),
        async finish(points, polish) {
          const found = points.map((point) => task.problems[0].box.vectorAt(point));
          return report(fitter, surface, task, polish ? fitter.fit({ ...task, found }) : unpolished(found));
        },
      };
    },
  };
}
