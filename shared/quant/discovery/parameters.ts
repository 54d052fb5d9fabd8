// The search for the numbers in a caller's expression. A generation is scored in one pass over the rows.

import type { Precision } from "../../core/expressions/machine.ts";
import { parseExpression } from "../../core/expressions/parse.ts";
import { reachOf } from "../../core/expressions/reach.ts";
import { nodesOf } from "../../core/expressions/tree.ts";
import { Random } from "../../core/numerics/random.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import { byCost, latinHypercube, type Scored } from "../../core/solvers/evolution.ts";
import { type SearchOptions, searchSettings } from "../../core/solvers/search-settings.ts";
import { UnitCube } from "../../core/solvers/unit-cube.ts";
import { type BoxPoint, type BoxProblem, boxSearch, type SearchSettings } from "../../core/solvers/vectors.ts";
import { InputError } from "../../errors.ts";
import { finalistOf, founderOf, MAX_INPUTS } from "./bred.ts";
import { inputTree } from "./breeding/sum.ts";
import { EXACT } from "./breeding/tuning.ts";
import { conclude } from "./conclusion.ts";
import {
  answersOf,
  type Brief,
  datasetColumns,
  LONGEST_EPOCH_SECONDS,
  type OpenEvolver,
  type Plan,
  SEARCH_SHARE,
  studied,
} from "./evolver.ts";
import { costOf, type Finalist } from "./finalists.ts";
import { Fitter } from "./fitting.ts";
import { History, SAMPLE_ROWS } from "./history.ts";
import { type Goal, type Rule, Scoring, type Span } from "./scoring.ts";
import { splitOf } from "./split.ts";
import { readAtOwnRow, Template, type Variables } from "./template.ts";

export interface ParametersRequest {
  expression: string;
  variables: Variables;
  optimizer?: Pick<SearchOptions, "method" | "islands" | "population" | "generations" | "polish">;
}

export interface ParametersPlan extends Plan {
  settings: SearchSettings;
  derived: string[];
  precision: Precision;
  memory: number;
}

export const MAX_BUDGET_SECONDS = 36_000;
/** On few rows one sign that rounds the other way moves a cost. A long history, where float64 is costly, gets more. */
const PROBE = { rows: 4096, rowsIfLong: 2 ** 16, points: 12, mostPoints: 500 };
/** The search is in float64 if float32 changes a probe's cost by more than a share of it, and a share of the probes' spread. */
const FLOAT32_TOLERANCE = { ofCost: 1e-3, ofSpread: 0.05 };
/** To read, check and convert one cell of a history that does not stay in memory; and to propose and compile a point. */
const NANOSECONDS = { cell: 15, point: 10_000 };
const [ISLANDS, FEWEST_MEMBERS] = [4, 4];
/** A polish takes about so many evaluations' time: its steps need derivatives, in float64. */
const POLISH = { evaluations: 500, iterations: 50, most: 8 };
const MOST_FINALISTS = 12;

function templateOf(
  { source, objective }: Brief,
  { expression, variables }: ParametersRequest,
  derived: readonly string[],
): Template {
  const has = (name: string): boolean =>
    Object.hasOwn(variables, name) || source.names.includes(name) || derived.includes(name);
  const tree = parseExpression(expression, {
    has,
    otherwise: "is neither a variable nor a column of numbers",
    hasRows: true,
  });
  return new Template([tree, ...objective.outputs.slice(1).map(({ start }) => inputTree(start))], variables);
}

function spreadRules(template: Template, count: number): Rule[] {
  const cube = new UnitCube(template.bounds);
  return latinHypercube(new Random(0), count, cube.dimension).map((point) => template.ruleAt(cube.toBox(point)));
}

function probeCost(scoring: Scoring, rule: Rule): number {
  return reachOf(...rule).warmUp <= scoring.first ? scoring.cost(rule) : Infinity;
}

function isNowhereDefined(goal: Goal, span: Span, template: Template): boolean {
  const scoring = new Scoring(goal, "float64", span);
  return spreadRules(template, PROBE.mostPoints).every((rule) => probeCost(scoring, rule) === Infinity);
}

/** What one point costs for a row, and the precision that the expression needs. */
function probed(goal: Goal, span: Span, template: Template): { precision: Precision; nanoseconds: number } {
  const rules = spreadRules(template, PROBE.points);
  const [single, double] = (["float32", "float64"] as const).map((precision) => {
    const scoring = new Scoring(goal, precision, span);
    const costs = rules.map((rule) => probeCost(scoring, rule));
    return { precision, costs, nanoseconds: scoring.frame.work / rules.length / (span.to - span.from) };
  });
  if (double.costs.every((cost) => cost === Infinity) && isNowhereDefined(goal, span, template)) {
    const message =
      "The expression has no finite value at any point tried: narrow the bounds, or guard it as in x > 0 ? log(x) : 0";
    throw new InputError("invalid-request", message, ["expression"]);
  }
  const finite = double.costs.filter(Number.isFinite);
  const allowed = FLOAT32_TOLERANCE.ofSpread * (Math.max(...finite) - Math.min(...finite));
  const agrees = double.costs.every(
    (cost, i) =>
      cost === Infinity ||
      Math.abs(single.costs[i] - cost) <=
        Math.max(FLOAT32_TOLERANCE.ofCost * cost, Math.min(allowed, FLOAT32_TOLERANCE.ofSpread * cost)),
  );
  return agrees ? single : double;
}

function settingsOf(
  { budgetSeconds, seed }: Brief,
  template: Template,
  request: ParametersRequest,
  rows: number,
  perRow: number,
  columns: number,
): SearchSettings {
  const perPoint = (NANOSECONDS.point + rows * perRow) / 1e9;
  const perPass = rows > SAMPLE_ROWS ? (rows * columns * NANOSECONDS.cell) / 1e9 : 0;
  const seconds = SEARCH_SHARE * budgetSeconds;
  // At the least, each island scores its founders and one generation.
  const members = (islands: number): number => Math.floor((seconds / (2 * islands) - perPass) / perPoint);
  const { optimizer = {} } = request;
  const islands = optimizer.islands ?? (members(ISLANDS) >= 8 * FEWEST_MEMBERS ? ISLANDS : 2);
  if (members(islands) < FEWEST_MEMBERS && !(optimizer.population && optimizer.generations)) {
    const needed = Math.ceil((2 * islands * (perPass + FEWEST_MEMBERS * perPoint)) / SEARCH_SHARE);
    throw new InputError("invalid-request", `The smallest search of ${rows} rows needs a budgetSeconds of ${needed}`, [
      "budgetSeconds",
    ]);
  }
  const population = (dimension: number): number =>
    optimizer.population ?? clamp(Math.floor(members(islands) / 4), FEWEST_MEMBERS, 16 + 4 * dimension);
  const polishes = Math.min(Math.floor(seconds / 8 / (POLISH.evaluations * perPoint)), POLISH.most);
  const polish = (optimizer.polish ?? polishes >= islands) && template.smooth.length > 0 && perPass === 0;
  const effort = {
    population,
    generations(dimension: number): number {
      const affordable = ((polish ? 0.5 : 1) * seconds) / islands / (perPass + population(dimension) * perPoint) - 1;
      return clamp(Math.floor(affordable), 1, 100 * dimension);
    },
    polishes: () => polishes,
    epochs: 4,
    evaluationsPerEpoch: Math.ceil(LONGEST_EPOCH_SECONDS / (perPoint + perPass / population(template.names.length))),
    maxEvaluations: Math.floor(MAX_BUDGET_SECONDS / perPoint),
  };
  return searchSettings([template.bounds], effort, { ...optimizer, islands, polish, seed });
}

export async function planParameters(brief: Brief, request: ParametersRequest): Promise<ParametersPlan> {
  const { source, objective } = brief;
  const { goal, derived } = await studied(brief);
  const template = templateOf(brief, request, derived);
  const columns = datasetColumns(source, derived, template.inputs(), ["expression"]);
  if (columns.length > MAX_INPUTS)
    throw new InputError(
      "invalid-request",
      `An expression may read ${MAX_INPUTS} columns, and this reads ${columns.length}`,
      ["expression"],
    );
  template.check(source.names, derived, answersOf(objective));
  const { warmUp, memory } = template.longestReach();
  const split = splitOf(source.rows, objective, warmUp);
  const history = new History(source, objective, [...objective.columns, ...columns]);
  const probeRows = split.searched.to - split.searched.from > SAMPLE_ROWS ? PROBE.rowsIfLong : PROBE.rows;
  const span = await history.sample(split.searched, memory, history.aligned(probeRows));
  const { precision, nanoseconds } = probed(goal, span, template);
  const settings = settingsOf(
    brief,
    template,
    request,
    split.searched.to - split.searched.from,
    nanoseconds,
    history.names.length,
  );
  return { facts: goal.facts, split, columns, derived, precision, memory, settings };
}

export async function openParameters(
  brief: Brief,
  request: ParametersRequest,
  plan: ParametersPlan,
): Promise<OpenEvolver<number[], BoxPoint, Record<string, number>>> {
  const { source, objective } = brief;
  const { facts, split, precision, settings } = plan;
  const goal = { objective, facts };
  const template = templateOf(brief, request, plan.derived);
  const history = new History(source, objective, [...objective.columns, ...plan.columns]);
  const span =
    split.searched.to - split.searched.from > SAMPLE_ROWS ? undefined : await history.span(split.searched, plan.memory);
  const known = new Map<string, number>();
  let scoring: Scoring | undefined;
  let precise: Fitter | undefined;
  // A window that is not monotonic in its variables may be longer, or shorter, inside the box than at its corners.
  const isDefined = (rule: Rule): boolean =>
    reachOf(...rule).warmUp <= split.searched.from - Number(objective.isSeries) &&
    !answersOf(objective).some((name) => readAtOwnRow(rule[0]).includes(name));

  async function costsOf(rules: Rule[]): Promise<number[]> {
    if (!span)
      return (await history.totals(goal, precision, rules, split.searched)).map((totals) => costOf(goal, totals));
    scoring ??= new Scoring(goal, precision, span);
    return rules.map((rule) => (scoring as Scoring).cost(rule));
  }

  const problem: BoxProblem = {
    ...template.bounds,
    async costs(points) {
      // Whole numbers make many points one. In order, neighbours share their rolling columns while those are in the cache.
      const keys = points.map((point) => template.snapped(point).join());
      const fresh = [...new Map(keys.map((key, i) => [key, template.ruleAt(points[i])]))]
        .filter(([key, rule]) => !known.has(key) && isDefined(rule))
        .sort(([a], [b]) => (a < b ? -1 : 1));
      const costs = fresh.length > 0 ? await costsOf(fresh.map(([, rule]) => rule)) : [];
      for (const [i, [key]] of fresh.entries()) known.set(key, costs[i]);
      return keys.map((key) => known.get(key) ?? Infinity);
    },
    async polish(start) {
      precise ??= new Fitter(new Scoring(goal, "float64", span as Span));
      const before = precise.evaluations;
      return { ...template.fitted(precise, start, POLISH.iterations), evaluations: precise.evaluations - before };
    },
  };

  const finalist = (point: readonly number[]): Finalist<Record<string, number>> => ({
    found: template.named(point),
    rule: template.ruleAt(point),
    size: nodesOf(template.ruleAt(point)[0]).filter(({ op }) => op !== "negate").length,
    refitted: (fitter) =>
      finalist(settings.polishes > 0 ? template.fitted(fitter, point, POLISH.iterations).point : point),
  });

  return {
    search: { ...boxSearch([problem], settings), enough: EXACT },
    conclude({ problems: [{ best, minima, populations }], evaluations }) {
      const cube = new UnitCube(template.bounds);
      const members = populations.flat().map(({ point, cost }): Scored => ({ point: cube.toBox(point), cost }));
      const all = byCost([...[best, ...minima].map(({ exact, cost }) => ({ point: exact, cost })), ...members]);
      const distinct = new Map(all.map(({ point }) => [template.snapped(point).join(), point]));
      const finalists = [...distinct.values()]
        .slice(0, MOST_FINALISTS)
        .map(finalist)
        .filter(({ rule }) => isDefined(rule));
      const study = { history, goal, split, precision: settings.polishes > 0 ? "float64" : precision } as const;
      return conclude(study, finalists, finalistOf(founderOf(objective)), Math.min(evaluations, template.points()));
    },
  };
}
