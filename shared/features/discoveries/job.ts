import { printExpression } from "../../core/expressions/print.ts";
import type { SearchState } from "../../core/solvers/archipelago.ts";
import { type Scored, UNDEFINED_COST } from "../../core/solvers/evolution.ts";
import { inRequest } from "../../errors.ts";
import type { JobKind, Step } from "../../platform/jobs/kind.ts";
import type { Services } from "../../platform/services.ts";
import { newId } from "../../platform/storage/documents.ts";
import { type BredPlan, openBreeding, planBreeding } from "../../quant/discovery/bred.ts";
import { networkInputs, networkOnnx, unitCount } from "../../quant/discovery/breeding/networks.ts";
import type { Candidate } from "../../quant/discovery/breeding/sum.ts";
import type { Conclusion } from "../../quant/discovery/conclusion.ts";
import type { Brief, OpenEvolver, Plan } from "../../quant/discovery/evolver.ts";
import type { Finalist } from "../../quant/discovery/finalists.ts";
import { History } from "../../quant/discovery/history.ts";
import type { Objective } from "../../quant/discovery/objective.ts";
import { openParameters, type ParametersPlan, planParameters } from "../../quant/discovery/parameters.ts";
import { type OpenDataset, openDataset, requireOneSeries } from "../datasets/read.ts";
import { EXAMPLE_DATASET_ID } from "../datasets/schemas.ts";
import { firstRound, searchSteps } from "../search/rounds.ts";
import { objectiveOf } from "./objectives.ts";
import { type DiscoveryRequest, DiscoveryRequestSchema } from "./request-schemas.ts";
import { type Discovery, DiscoverySchema } from "./schemas.ts";
import { ID_PREFIX, type StoredDiscovery, saveDiscovery } from "./store.ts";

interface Spec {
  request: DiscoveryRequest;
  plan: Plan;
}

const LAYOUT = {
  places: { expression: "/evolve/expression", inputs: "/evolve/inputs", optimizer: "/evolve/optimizer" },
};
/** A column that is known to have had gaps is looked through this far at submission. A later gap fails the job. */
const ROWS_CHECKED_AT_ONCE = 2 ** 22;

async function briefOf(
  { datasetId, objective, budgetSeconds, seed }: DiscoveryRequest,
  { store }: Services,
): Promise<Brief & { source: OpenDataset }> {
  return { source: await openDataset(store, datasetId), objective: objectiveOf(objective), budgetSeconds, seed };
}

function storedOf(
  { job, spec }: Step<Spec, unknown>,
  objective: Objective,
  conclusion: Conclusion<unknown>,
): StoredDiscovery {
  const { request, plan } = spec;
  const { chosen, front, figures, ...judged } = conclusion;
  const outputs = objective.outputs.map(({ name }) => name);
  const describe = ({ rule, size, found }: Finalist<unknown>) => ({
    size,
    expression: printExpression(rule[0]),
    expressions: Object.fromEntries(rule.map((tree, i) => [outputs[i], printExpression(tree)])),
    point: request.evolve.kind === "parameters" ? (found as Record<string, number>) : undefined,
  });
  const net = request.evolve.kind === "network" ? (chosen.found as Candidate) : undefined;
  const network = net && { inputs: networkInputs(net), outputs, units: unitCount(net) };
  const { searched, validation, sealed } = plan.split;
  const isRead = (column: string): boolean => judged.inputs.some(({ name }) => name === column);
  return {
    discovery: {
      id: newId(ID_PREFIX, job.createdAt, job.id),
      createdAt: new Date(job.createdAt).toISOString(),
      ...request,
      ...describe(chosen),
      network,
      scoreName: objective.score.name,
      ...judged,
      ...figures,
      droppedInputs: plan.columns.filter((name) => !isRead(name)),
      rows: { training: { from: searched.from, to: validation.to }, searched, validation, sealed },
      front: front.map(({ finalist, ...scores }) => ({
        ...describe(finalist),
        ...scores,
        isChosen: finalist === chosen,
      })),
    },
    facts: plan.facts,
    columns: [...new Set([...(objective.columnsToPredict ?? objective.columns), ...plan.columns.filter(isRead)])],
    onnx: net && network?.inputs.length ? Buffer.from(networkOnnx(net)).toString("base64") : undefined,
  };
}

export const discoveries: JobKind<DiscoveryRequest, Spec, unknown, unknown, Discovery> = {
  name: "discoveries",
  api: {
    operationId: "createDiscoveryJob",
    summary: "Evolve a rule's parameters, a formula or a network on a dataset",
    description:
      "The last fifth of the rows is sealed, and judged once. The result is stored, and predicts on other datasets.",
    request: DiscoveryRequestSchema,
    result: DiscoverySchema,
    example: {
      datasetId: EXAMPLE_DATASET_ID,
      evolve: { kind: "formula", inputs: ["a", "b"] },
      objective: { kind: "regression", target: "price" },
      budgetSeconds: 0.2,
    },
  },

  plan: (request, services) =>
    inRequest(LAYOUT, async () => {
      const { evolve } = request;
      const brief = await briefOf(request, services);
      const plan = await (evolve.kind === "parameters" ? planParameters(brief, evolve) : planBreeding(brief, evolve));
      const { source, objective } = brief;
      if (plan.split.searched.from > 0 || plan.split.purged > 0) requireOneSeries(source.description);
      for (const { name, gaps } of source.description.columns) {
        if (gaps === 0 || ![...objective.columns, ...plan.columns].includes(name)) continue;
        await new History(source, objective, [name]).span(
          { from: 0, to: Math.min(source.rows, ROWS_CHECKED_AT_ONCE) },
          0,
        );
      }
      return { spec: { request, plan }, ...firstRound(plan.settings) };
    }),

  ...searchSteps(async (step: Step<Spec, unknown>) => {
    const { request, plan } = step.spec;
    const { evolve } = request;
    const brief = await briefOf(request, step.services);
    const opened =
      evolve.kind === "parameters"
        ? openParameters(brief, evolve, plan as ParametersPlan)
        : openBreeding(brief, evolve, plan as BredPlan);
    const { search, conclude } = (await opened) as unknown as OpenEvolver<unknown, Scored<unknown>, unknown>;
    return {
      search,
      best: ({ problems: [{ best }] }: SearchState<unknown, Scored<unknown>>) =>
        best.cost < UNDEFINED_COST ? { value: best.cost } : undefined,
      async finish(state) {
        const conclusion = await conclude(state);
        return saveDiscovery(step.services.store, storedOf(step, brief.objective, conclusion));
      },
    };
  }),
};
