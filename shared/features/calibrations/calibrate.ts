import { advised, InputError, inRequest } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import {
  type Fit,
  type FitSettings,
  SPECIAL_SETTINGS,
  type SpecialSetting,
} from "../../quant/calibration/calibrator.ts";
import { buildSurface } from "../../quant/market/build-surface.ts";
import { annuityCurve } from "../../quant/market/swaps.ts";
import type { Model } from "../../quant/models/model.ts";
import type { ParameterSet } from "../../quant/models/parameters.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { struckMarket } from "../markets/struck-market.ts";
import { modelFor } from "../models/list.ts";
import { checkEvents, placeEvents } from "./events.ts";
import { saveExample } from "./example-store.ts";
import { excludedQuotes, fittedQuotes, fitWarnings, summariseFit } from "./fit-summary.ts";
import { calibrationId } from "./keys.ts";
import type { CalibrationRequest } from "./request-schemas.ts";
import type { Calibration } from "./schemas.ts";
import { getSummary, saveCalibration, summaryOf } from "./store.ts";

/** A request with its market cleaned and its `previous` looked up: all that either path needs to fit it. */
export interface Prepared {
  request: CalibrationRequest;
  model: Model;
  market: ReturnType<typeof buildSurface>;
  settings: FitSettings;
}

export interface Provenance {
  /** Used only if the request is to be stored. It is a `calibrationId`. */
  id(): string;
  createdAt: number;
  path: Calibration["path"];
  computeMs: number;
}

async function previousParameters(id: string, model: string, services: Services): Promise<ParameterSet> {
  const previous = await getSummary(services.store, id, "/previous");
  if (previous.model === model) return previous.parameters;
  throw new InputError(
    "invalid-request",
    `previous is a ${previous.model} calibration: give one of ${model}`,
    "/previous",
  );
}

function requireHeeded(model: string, setting: SpecialSetting): void {
  const able = Object.keys(MODELS).filter((name) => MODELS[name].calibrator.heeds?.includes(setting));
  if (able.includes(model)) return;
  throw new InputError("invalid-request", `${setting} is for ${able.join(", ")}, and not for ${model}`, `/${setting}`);
}

export function checkSettings(request: Omit<CalibrationRequest, "market">): void {
  for (const setting of SPECIAL_SETTINGS) if (request[setting]) requireHeeded(request.model, setting);
}

/** A job gives as `pinned` the parameters that `previous` had at submission, since a night can replace them. */
export async function prepareCalibration(
  asked: CalibrationRequest,
  services: Services,
  pinned?: ParameterSet,
): Promise<Prepared> {
  const request = { ...asked, market: struckMarket(asked.market) };
  const { model, fixed, bounds, polish, allowArbitrage, matchAtTheMoney, pieceEnds } = request;
  checkSettings(request);
  checkEvents(request.market);
  const previous =
    pinned ??
    (request.previous === undefined ? undefined : await previousParameters(request.previous, model, services));
  return {
    request,
    model: modelFor(model, request.market),
    market: buildSurface(request.market, request.weighting, request.range),
    settings: {
      fixed,
      bounds,
      polish,
      previous,
      allowArbitrage,
      matchAtTheMoney,
      pieceEnds,
      exogenous: request.market.exogenous,
    },
  };
}

/** The calibration that a fit stands for. It is not yet stored. */
export async function describeCalibration(
  prepared: Prepared,
  found: Fit,
  provenance: Provenance,
  services: Services,
): Promise<Calibration> {
  const { request, market } = prepared;
  const { surface } = market;
  const id = request.store === false ? undefined : provenance.id();
  const needsQuotes = request.detail !== "summary" || id !== undefined;
  const fit = summariseFit(surface, found.modelVols, market.excluded.length);
  const { shift, isNormal, slices: expiries } = surface;
  const { asOf, events } = request.market;
  const fitted = { model: prepared.model, parameters: found.parameters, asOf, events, expiries, shift, isNormal };
  const placed = await placeEvents(fitted, services);
  const annuityAt = request.market.tenor === undefined ? undefined : annuityCurve(request.market);
  const stated = { ...request.market, ...market.implied };
  // Written out, since V8 builds a literal with a spread in it several times more slowly.
  return {
    id,
    createdAt: new Date(provenance.createdAt).toISOString(),
    model: request.model,
    underlying: stated.underlying,
    asOf: stated.asOf,
    tenor: stated.tenor,
    fixedFrequency: stated.fixedFrequency,
    deltaType: stated.deltaType,
    forwardDeltaAfter: stated.forwardDeltaAfter,
    atmType: stated.atmType,
    butterfly: stated.butterfly,
    spot: stated.spot,
    rate: stated.rate,
    dividendYield: stated.dividendYield,
    rateCurve: stated.rateCurve,
    dividends: stated.dividends,
    onFutures: stated.onFutures,
    shift: stated.shift,
    volType: stated.volType,
    exogenous: stated.exogenous,
    exercise: request.market.exercise ?? "european",
    path: provenance.path,
    weighting: market.weighting,
    range: request.range,
    fixed: request.fixed,
    bounds: request.bounds,
    matchAtTheMoney: request.matchAtTheMoney,
    pieceEnds: request.pieceEnds,
    whatIf: request.whatIf,
    previous: request.previous,
    steadiness: found.steadiness,
    parameters: found.parameters,
    standardErrors: found.standardErrors,
    indicators: found.indicators,
    fit,
    source: request.market.source,
    warnings: [
      ...market.warnings,
      ...found.warnings,
      ...placed.warnings,
      ...fitWarnings(request.model, surface, fit, found.solver.stop),
    ],
    solver: found.solver,
    computeMs: Math.round(1000 * provenance.computeMs) / 1000,
    forwards: surface.slices.map(({ expiry, years, forward, discount }) => ({
      expiry,
      years,
      forward,
      discount,
      annuity: annuityAt?.(years),
    })),
    otherForwards: market.otherForwards.length > 0 ? market.otherForwards : undefined,
    events: placed.events,
    quotes: needsQuotes ? fittedQuotes(surface, found, request.market.quotes) : undefined,
    excluded: needsQuotes ? excludedQuotes(market.excluded, request.market.quotes) : undefined,
  };
}

/** A job's ids are dated too early for `gatherExamples` to be sure of finding them, so it writes its example at once. */
export async function saveWithExample(
  { market }: Prepared,
  calibration: Calibration,
  services: Services,
): Promise<void> {
  const id = calibration.id as string;
  await Promise.all([
    saveCalibration(services.store, id, calibration),
    saveExample(services.store, id, market.surface, calibration),
  ]);
}

/** Makes the reply from a fit, and stores it unless the request says not to. It is safe to repeat with the same id. */
export async function completeCalibration(
  prepared: Prepared,
  found: Fit,
  provenance: Provenance,
  services: Services,
): Promise<Calibration> {
  const calibration = await describeCalibration(prepared, found, provenance, services);
  if (calibration.id === undefined) return calibration;
  if (provenance.path === "global") await saveWithExample(prepared, calibration, services);
  else await saveCalibration(services.store, calibration.id, calibration);
  return prepared.request.detail === "summary" ? summaryOf(calibration) : calibration;
}

const ADVICE = {
  "outside-trained-range": "POST /v1/jobs/calibrations fits by simulation",
  "time-budget-spent": "POST /v1/jobs/calibrations searches in full",
};

/** The fast path. */
export async function calibrate(request: CalibrationRequest, services: Services): Promise<Calibration> {
  const start = services.now();
  const prepared = await prepareCalibration(request, services);
  const { model, market, settings } = prepared;
  const fit = await inRequest({ advice: ADVICE }, () => model.calibrator.calibrate(market.surface, settings, services));
  fit.warnings = advised(fit.warnings, ADVICE);
  const createdAt = services.now();
  const provenance: Provenance = {
    id: () => calibrationId(request, createdAt),
    createdAt,
    path: "fast",
    computeMs: createdAt - start,
  };
  return completeCalibration(prepared, fit, provenance, services);
}
