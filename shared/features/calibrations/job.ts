import {
  evolveIsland,
  isFinished,
  mergeIslands,
  NEW_SEARCH,
  type SearchSettings,
  type SearchState,
} from "../../core/solvers/archipelago.ts";
import type { EpochResult } from "../../core/solvers/island.ts";
import { inRequest } from "../../errors.ts";
import type { JobKind } from "../../platform/jobs/kind.ts";
import type { Services } from "../../platform/services.ts";
import { newId } from "../../platform/storage/documents.ts";
import type { GlobalSearch } from "../../quant/calibration/calibrator.ts";
import { calibrationSettings, fitOfSearch } from "../../quant/calibration/global.ts";
import type { ParameterSet } from "../../quant/models/parameters.ts";
import { type Presentation, searchReport, searchRound } from "../search/rounds.ts";
import { completeCalibration, type Prepared, prepareCalibration } from "./calibrate.ts";
import {
  type GlobalCalibration,
  type GlobalCalibrationRequest,
  GlobalCalibrationRequestSchema,
  GlobalCalibrationSchema,
} from "./job-schemas.ts";
import { summaryOf } from "./store.ts";

interface Spec {
  request: GlobalCalibrationRequest;
  settings: SearchSettings;
  /** Of `request.previous`, at submission. Jobs stored by 0.1.0 lack it. */
  previous?: ParameterSet;
}

interface Output {
  results: EpochResult[];
  endedAt: number;
}

async function open(
  { request, previous }: Omit<Spec, "settings">,
  services: Services,
): Promise<{ prepared: Prepared; search: GlobalSearch; show: Presentation }> {
  const prepared = await prepareCalibration(request, services, previous);
  const { model, market, settings } = prepared;
  const advice = { "too-large": "POST /v1/calibrations takes more" };
  const search = inRequest({ advice }, () => model.calibrator.search(market.surface, settings, services));
  const show: Presentation = { point: (point, index) => search.problems[index].describe(point), value: Math.sqrt };
  return { prepared, search, show };
}

export const calibrations: JobKind<GlobalCalibrationRequest, Spec, SearchState, Output, GlobalCalibration> = {
  name: "calibrations",
  api: {
    operationId: "createCalibrationJob",
    summary: "Calibrate a model by global search",
    request: GlobalCalibrationRequestSchema,
    result: GlobalCalibrationSchema,
    summarise: summaryOf,
    takesChain: true,
  },

  async plan(request, services) {
    const { prepared, search, show } = await open({ request }, services);
    const settings = calibrationSettings(search, { polish: request.polish, ...request.optimizer });
    return {
      spec: { request, settings, previous: prepared.settings.previous },
      ...searchRound(settings, NEW_SEARCH, show),
    };
  },

  async shard({ spec, state, services }, island) {
    const { search } = await open(spec, services);
    return { results: await evolveIsland(search.problems, spec.settings, state, island), endedAt: services.now() };
  },

  async reduce({ job, spec, state: earlier, services }, outputs) {
    const { settings } = spec;
    const { prepared, search, show } = await open(spec, services);
    const state = mergeIslands(
      settings,
      earlier,
      outputs.map(({ results }) => results),
    );
    if (!isFinished(settings, state)) return searchRound(settings, state, show);

    const fit = await fitOfSearch(search, settings, state);
    const { createdAt } = job;
    // Not the clock now: two reduces that race must store the same calibration.
    const computeMs = Math.max(...outputs.map(({ endedAt }) => endedAt), createdAt) - createdAt;
    const id = (): string => newId("cal", createdAt, job.id);
    const calibration = await completeCalibration(
      prepared,
      fit,
      { id, createdAt, path: "global", computeMs },
      services,
    );
    return { result: { ...calibration, search: searchReport(settings, state, show) } };
  },
};
