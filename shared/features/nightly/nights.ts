// A history is a series of nights: for each date, one calibration of an underlying, model and any swap tenor.

import { DAY_MS, dateOf, instantOf } from "../../core/tables/iso-dates.ts";
import { InputError } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { skipDamaged, skipUnreadable, unlessDeleted } from "../../platform/storage/damage.ts";
import { DocumentType, derivedPartOf, keySegment } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { Outage } from "../../platform/storage/outage.ts";
import type { Fit, Tools } from "../../quant/calibration/calibrator.ts";
import { MODELS } from "../../quant/models/registry.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { describeCalibration, type Prepared, type Provenance, saveWithExample } from "../calibrations/calibrate.ts";
import { calibrationId, seriesName } from "../calibrations/keys.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { getCalibration, getSummary } from "../calibrations/store.ts";
import { smileShape } from "./followed.ts";
import type { HistoryPoint } from "./history-schemas.ts";
import type { NightlyCalibration } from "./schemas.ts";

export interface Series {
  underlying: string;
  model: string;
  tenor?: string;
}

/** One night's result, stored under the calibration's id. */
export interface Night {
  point: HistoryPoint;
  /** Of the market and settings that gave it. */
  fingerprint: string;
  warnings: string[];
  replaced?: boolean;
}

export const NIGHT = new DocumentType<Night>("night", 1);
/** The most that S3 lists at once. */
const PAGE = 1000;

export const nightsFolder = (underlying: string, model: string): string => `nights/${keySegment(underlying)}/${model}/`;
export const nightKey = ({ underlying, model }: Series, id: string): string => nightsFolder(underlying, model) + id;

/** Dated at the end of its day, so that nights list in order however late they are run. */
export function nightId({ underlying, model, tenor }: Series, asOf: string): string {
  const end = instantOf(dateOf(asOf)) + DAY_MS - 1;
  return calibrationId({ model, market: { underlying } }, end, seriesName(underlying, model, tenor));
}

/** Tells a series' nights from those of the other tenors in its folder. */
export function isOfSeries(series: Series): (id: string) => boolean {
  const ending = derivedPartOf(nightId(series, "2000-01-01"));
  return (id) => id.endsWith(ending);
}

/** The ids of a series' nights before a date, newest first. */
export async function* nightsBefore(store: ObjectStore, series: Series, date: string): AsyncGenerator<string> {
  const [folder, isOwn] = [nightsFolder(series.underlying, series.model), isOfSeries(series)];
  for (let after: string | undefined = folder + nightId(series, date); after; ) {
    const keys: string[] = await store.list(folder, { after, limit: PAGE });
    yield* keys.map((key) => key.slice(folder.length)).filter(isOwn);
    after = keys[PAGE - 1];
  }
}

/** The first of these calibrations that can be read. */
export async function firstReadable(
  store: ObjectStore,
  ids: Iterable<string>,
  unreadable: Warning[],
): Promise<Calibration | undefined> {
  for (const id of ids) {
    const summary = await unlessDeleted(skipUnreadable(getSummary(store, id), unreadable));
    if (summary) return summary;
  }
  return undefined;
}

/** A point always states its `volType`, so that a stored night which lacks one is known to be older than the field. */
export function volKindOf({ volType = "black", shift }: Calibration): Pick<HistoryPoint, "volType" | "shift"> {
  return { volType, shift };
}

export async function pointOf(calibration: Calibration, tools: Tools): Promise<HistoryPoint> {
  const { id, model, asOf, tenor, path, parameters, fit } = calibration;
  const smile = await smileShape(MODELS[model], calibration, tools);
  return { id: id as string, asOf, tenor, path, ...volKindOf(calibration), parameters, smile, rmse: fit.rmse };
}

/** What a night holds already. It `stands` if it came from the same market and settings, and its calibration is whole. */
export async function heldNight(
  store: ObjectStore,
  series: Series,
  id: string,
  fingerprint: string,
  unreadable: Warning[],
): Promise<{ held?: Night; stands: boolean }> {
  const held = await skipDamaged(NIGHT.read(store, nightKey(series, id)), unreadable);
  const stands =
    held?.fingerprint === fingerprint && (await unlessDeleted(skipDamaged(getCalibration(store, id), unreadable)));
  return { held, stands: Boolean(stands) };
}

/** For a failed fit. Unless the store is out, trying it again would only fail the whole job with it. */
export function refuseOneNight(error: unknown): never {
  if (error instanceof InputError || error instanceof Outage) throw error;
  console.error("A calibration for a history failed:", error);
  throw new InputError("internal", "The fault is the service's, and its log has the cause");
}

/** A fit's place in its history, in place of `held`, and the way to store it. Its record is written last. */
export async function nightOf(
  prepared: Prepared,
  fit: Fit,
  { held, fingerprint, ...provenance }: Provenance & { fingerprint: string; held?: Night },
  services: Services,
): Promise<{ night: Night; save(): Promise<void> }> {
  const calibration = await describeCalibration(prepared, fit, provenance, services);
  const night = {
    point: await pointOf(calibration, services),
    fingerprint,
    warnings: calibration.warnings.map(({ code }) => code),
    replaced: held?.fingerprint === fingerprint ? held.replaced : held && true,
  };
  async function save(): Promise<void> {
    await saveWithExample(prepared, calibration, services);
    await NIGHT.write(services.store, nightKey(calibration, night.point.id), night);
  }
  return { night, save };
}

/** A night as a job's result lists it. */
export function nightRow(series: Series, night: Night, volType: Calibration["volType"]): NightlyCalibration {
  const { point, warnings, replaced } = night;
  return { ...series, id: point.id, asOf: point.asOf, volType, rmse: point.rmse, warnings, replaced };
}
