// One underlying and model on one night.

import { searchInTurn } from "../../core/solvers/archipelago.ts";
import { boxSearch } from "../../core/solvers/vectors.ts";
import { InputError } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { skipDamaged, skipUnreadable } from "../../platform/storage/damage.ts";
import { fingerprintOf, newId } from "../../platform/storage/documents.ts";
import type { Fit } from "../../quant/calibration/calibrator.ts";
import { calibrationSettings, fitOfSearch } from "../../quant/calibration/global.ts";
import { DAY_MS, instantOf } from "../../quant/market/dates.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { completeCalibration, type Prepared, prepareCalibration } from "../calibrations/calibrate.ts";
import type { CalibrationRequest } from "../calibrations/request-schemas.ts";
import { getCalibration, getSummary } from "../calibrations/store.ts";
import { NIGHT, type Night, nightsFolder, pointOf, readHistory } from "./history.ts";
import type { HistoryPoint } from "./history-schemas.ts";
import { USUAL_NIGHTS, unusualMoves } from "./moves.ts";
import type { Recalibration, Schedule } from "./schemas.ts";
import { marketOn } from "./snapshots.ts";

export type Enrolment = Omit<Schedule, "models"> & { model: string };
export type Outcome = Omit<Recalibration, "asOf">;

/** The search touches no store, so trying a failure again would only fail the whole night with it. */
async function searchGlobally({ model, market, settings }: Prepared, services: Services): Promise<Fit> {
  try {
    const search = model.calibrator.search(market.surface, settings, services);
    const effort = calibrationSettings(search);
    return await fitOfSearch(search, effort, await searchInTurn(boxSearch(search.problems, effort)));
  } catch (error) {
    if (error instanceof InputError) throw error;
    console.error("A nightly calibration failed:", error);
    throw new InputError("internal", "The fault is the service's, and its log has the cause");
  }
}

/** A night that has run on this market already keeps its result, unless that is damaged. */
async function calibrateOnce(
  id: string,
  request: CalibrationRequest,
  services: Services,
  unreadable: Warning[],
): Promise<Night> {
  const key = nightsFolder(request.market.underlying, request.model) + id;
  const { market, weighting, range, fixed, bounds, matchAtTheMoney, pieceEnds } = request;
  // Without these it is the fingerprint that 0.1.0 stored.
  const choices = [range, fixed, bounds, matchAtTheMoney, pieceEnds];
  const fingerprint = fingerprintOf([market, weighting, ...(choices.some(Boolean) ? choices : [])]);
  const held = await skipDamaged(NIGHT.read(services.store, key), unreadable);
  const isCurrent = held?.fingerprint === fingerprint;
  if (isCurrent && (await skipDamaged(getCalibration(services.store, id), unreadable))) return held;

  const start = services.now();
  const prepared = await prepareCalibration(request, services);
  const fit = await searchGlobally(prepared, services);
  const createdAt = services.now();
  const provenance = { id: () => id, createdAt, path: "global" as const, computeMs: createdAt - start };
  const calibration = await completeCalibration(prepared, fit, provenance, services);
  const warnings = calibration.warnings.map(({ code }) => code);
  const night = {
    point: await pointOf(calibration, services),
    fingerprint,
    warnings,
    replaced: isCurrent ? held.replaced : held && true,
  };
  await NIGHT.write(services.store, key, night);
  return night;
}

/** The latest of the earlier nights whose calibration can be read. */
async function previousOf(
  earlier: HistoryPoint[],
  { store }: Services,
  unreadable: Warning[],
): Promise<string | undefined> {
  for (const { id } of earlier) if (await skipUnreadable(getSummary(store, id), unreadable)) return id;
  return undefined;
}

export async function runNight(
  { underlying, model, weighting, range, settings }: Enrolment,
  date: string,
  services: Services,
): Promise<Outcome> {
  const pair = { underlying, model };
  const unreadable: Warning[] = [];
  const skip = (reason: Outcome["skipped"][number]["reason"], detail: string): Outcome => {
    return { calibrations: [], skipped: [{ ...pair, reason, detail }], unusual: [], warnings: unreadable };
  };
  try {
    const market = await marketOn(services.store, underlying, date, unreadable);
    if (!market)
      return skip(
        "no-snapshot",
        `No market of ${date} is stored under this name, in this letter case: store it and run the night again`,
      );

    // Dated at the end of its day, so that nights list in order however late they are run.
    const id = newId("cal", instantOf(date) + DAY_MS - 1, JSON.stringify([underlying, model]));
    const earlier = await readHistory(services, { ...pair, source: "nightly", cursor: id, limit: USUAL_NIGHTS });
    unreadable.push(...(earlier.warnings ?? []));
    const request = {
      model,
      market,
      weighting,
      range,
      ...settings?.[model],
      previous: await previousOf(earlier.data, services, unreadable),
    };
    const { point, warnings, replaced } = await calibrateOnce(id, request, services, unreadable);
    return {
      calibrations: [{ ...pair, id, asOf: market.asOf, volType: market.volType, rmse: point.rmse, warnings, replaced }],
      skipped: [],
      unusual: unusualMoves(MODELS[model], point, earlier.data).map((move) => ({ ...pair, ...move })),
      warnings: unreadable,
    };
  } catch (error) {
    if (error instanceof InputError) return skip(error.code, error.message);
    throw error;
  }
}
