// Several trading discoveries as one probability that the price rises.
import type * as z from "zod";
import { probabilities } from "../../core/networks/bayesian-network.ts";
import { faultAt, InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import type { Services } from "../../platform/services.ts";
import { DocumentType, isId, listPage, newId } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { combine } from "../../quant/discovery/combination.ts";
import { openDataset } from "../datasets/read.ts";
import { predict } from "../discoveries/predictions.ts";
import type { Discovery } from "../discoveries/schemas.ts";
import { getDiscovery } from "../discoveries/store.ts";
import type { Combination, ProbabilitiesSchema, ProbabilityRequestSchema } from "./schemas.ts";

type ProbabilityRequest = z.infer<typeof ProbabilityRequestSchema>;

const COMBINATIONS = "combinations/";
const COMBINATION = new DocumentType<Combination>("combination", 1);
/** The latest of the sealed rows. With so many, each probability in a table is known to about half a percent. */
const MAX_FITTED_ROWS = 100_000;

/** Each discovery's positions, from the first row at which all have one. */
async function positionsOf(
  services: Services,
  ids: readonly string[],
  request: ProbabilityRequest,
): Promise<{ firstRow: number; positions: Float64Array[] }> {
  const each: { firstRow: number; values: Float64Array }[] = [];
  for (const id of ids) {
    const { firstRow, values } = await predict(services, id, request);
    each.push({ firstRow, values: new Float64Array(values as number[]) });
  }
  const firstRow = Math.max(...each.map((member) => member.firstRow));
  return { firstRow, positions: each.map((member) => member.values.subarray(firstRow - member.firstRow)) };
}

/** The price that all the members trade. */
function commonPrice(members: readonly Discovery[]): string {
  const prices = members.map(({ objective, datasetId }, i) => {
    if (objective.kind !== "trading")
      throw faultAt(
        ["discoveryIds", i],
        `its objective is ${objective.kind}, and only trading discoveries are combined`,
      );
    if (datasetId !== members[0].datasetId)
      throw faultAt(
        ["discoveryIds", i],
        "it was made on another dataset than the first, so no row is known to be outside the training of both",
      );
    return objective.price;
  });
  const other = prices.findIndex((price) => price !== prices[0]);
  if (other >= 0)
    throw faultAt(["discoveryIds", other], `it trades ${prices[other]}, and the first trades ${prices[0]}`);
  return prices[0];
}

export async function createCombination(services: Services, discoveryIds: readonly string[]): Promise<Combination> {
  const { store, now } = services;
  const members = await Promise.all(discoveryIds.map((id) => getDiscovery(store, id)));
  const [price, { datasetId }] = [commonPrice(members), members[0]];
  const to = Math.min(...members.map(({ rows }) => rows.sealed.to));
  const from = Math.max(...members.map(({ rows }) => rows.sealed.from), to - MAX_FITTED_ROWS);
  const { positions } = await positionsOf(services, discoveryIds, { datasetId, from, to });
  const prices = await (await openDataset(store, datasetId)).read(price, from, to + 1);
  const { network, logLossesAlone, ...scores } = combine(positions, prices);

  const time = now();
  const combination: Combination = {
    id: newId("com", time),
    createdAt: new Date(time).toISOString(),
    datasetId,
    price,
    rows: { from, to },
    logOdds: network.logOdds,
    members: network.nodes.map(({ parent, ...node }, i) => ({
      discoveryId: discoveryIds[i],
      dependsOn: parent === undefined ? undefined : discoveryIds[parent],
      ...node,
      logLossAlone: logLossesAlone[i],
    })),
    ...scores,
  };
  await COMBINATION.write(store, COMBINATIONS + combination.id, combination);
  return combination;
}

export async function getCombination(store: ObjectStore, id: string): Promise<Combination> {
  const combination = isId("com", id) && (await COMBINATION.read(store, COMBINATIONS + id));
  if (!combination) throw new InputError("not-found", `There is no combination ${id.slice(0, 40)}`);
  return combination;
}

export function listCombinations(
  store: ObjectStore,
  query: { limit: number; cursor?: string },
): Promise<Page<Combination>> {
  return listPage(store, COMBINATIONS, query, (id) => COMBINATION.read(store, COMBINATIONS + id));
}

export async function deleteCombination(store: ObjectStore, id: string): Promise<Combination> {
  const combination = await getCombination(store, id);
  await store.delete(COMBINATIONS + id);
  return combination;
}

export async function predictRises(
  services: Services,
  id: string,
  request: ProbabilityRequest,
): Promise<z.infer<typeof ProbabilitiesSchema>> {
  const { logOdds, members } = await getCombination(services.store, id);
  const ids = members.map(({ discoveryId }) => discoveryId);
  const { firstRow, positions } = await positionsOf(services, ids, request);
  const nodes = members.map(({ dependsOn, cuts, evidence }) => ({
    cuts,
    evidence,
    parent: dependsOn === undefined ? undefined : ids.indexOf(dependsOn),
  }));
  return { firstRow, values: Array.from(probabilities({ logOdds, nodes }, positions)) };
}
