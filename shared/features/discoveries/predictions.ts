import { ANY_NAME, parseExpression } from "../../core/expressions/parse.ts";
import { reachOf } from "../../core/expressions/reach.ts";
import { InputError } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { requireColumn } from "../../quant/discovery/evolver.ts";
import { History } from "../../quant/discovery/history.ts";
import { DEFAULT_LEVELS } from "../../quant/discovery/objectives/distribution.ts";
import { openDataset, requireOneSeries } from "../datasets/read.ts";
import { objectiveOf } from "./objectives.ts";
import type { PredictionRequest } from "./request-schemas.ts";
import type { Predictions } from "./schemas.ts";
import { getStoredDiscovery } from "./store.ts";

/** In one reply: some 20 MB of JSON. */
export const MAX_PREDICTED_NUMBERS = 1_000_000;

export async function predict(
  { store }: Pick<Services, "store">,
  id: string,
  request: PredictionRequest,
): Promise<Predictions> {
  const { discovery, facts, columns } = await getStoredDiscovery(store, id);
  const source = await openDataset(store, request.datasetId);
  for (const name of columns) requireColumn(source, name, ["datasetId"]);
  const objective = objectiveOf(discovery.objective);
  const hasLevels = discovery.objective.kind === "distribution";
  if (request.levels && !hasLevels)
    throw new InputError("invalid-request", "Only a distribution has levels", ["levels"]);

  const rule = objective.outputs.map(({ name }) => parseExpression(discovery.expressions[name], ANY_NAME));
  const history = new History(source, objective, columns);
  const earliest = history.aligned(Math.max(reachOf(...rule).warmUp, objective.lookBack));
  if (earliest > 0) requireOneSeries(source.description);
  const [firstRow, to] = [Math.max(request.from ?? 0, earliest), Math.min(request.to ?? Infinity, source.rows)];
  if (firstRow >= to) {
    const message = `No row is left to predict: this discovery has values from row ${earliest} on, counted from 0, and the dataset has ${source.rows} rows`;
    throw new InputError("invalid-request", message, [request.from === undefined ? "datasetId" : "from"]);
  }
  const mostRows = Math.floor(MAX_PREDICTED_NUMBERS / (hasLevels ? (request.levels ?? DEFAULT_LEVELS).length : 1));
  if (to - firstRow > mostRows) {
    throw new InputError(
      "too-large",
      `A reply holds ${mostRows} of these rows, and ${to - firstRow} are asked for: use from and to`,
    );
  }

  const from = firstRow - (firstRow % objective.period);
  const parts: Predictions["values"][] = [];
  await history.scan(
    { objective, facts, purpose: "prediction" },
    "float64",
    [rule],
    { from, to },
    (_, outputs, { scorer }, offset) => {
      const values = scorer.predict(outputs, request);
      const bad = values.findIndex((value) =>
        Array.isArray(value) ? !value.every(Number.isFinite) : !Number.isFinite(value),
      );
      if (bad >= 0) {
        const message = `The discovery has no finite value at row ${offset + outputs.from + bad} (counted from 0), whose inputs are outside what its expression allows: leave that row out`;
        throw new InputError("model-breakdown", message, ["datasetId"]);
      }
      parts.push(values);
    },
  );
  return { firstRow, values: ([] as Predictions["values"]).concat(...parts).slice(firstRow - from) };
}
