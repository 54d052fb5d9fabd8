import { InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import { skipDamaged } from "../../platform/storage/damage.ts";
import { DocumentType, keySegment, listPage } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import type { Schedule } from "./schemas.ts";

const SCHEDULE = new DocumentType<Schedule>("schedule", 1);
const FOLDER = "schedules/";

const keyOf = (underlying: string): string => FOLDER + keySegment(underlying);

export async function setSchedule(store: ObjectStore, schedule: Schedule): Promise<void> {
  // Reading first sets a damaged one aside.
  await skipDamaged(SCHEDULE.read(store, keyOf(schedule.underlying)));
  await SCHEDULE.write(store, keyOf(schedule.underlying), schedule);
}

export async function getSchedule(store: ObjectStore, underlying: string): Promise<Schedule> {
  const schedule = await SCHEDULE.read(store, keyOf(underlying));
  if (schedule) return schedule;
  throw new InputError(
    "not-found",
    `${JSON.stringify(underlying)} is not enrolled. GET /v1/schedules lists those that are`,
  );
}

/** Its markets and calibrations stay. A damaged one is ended too, and its models are then unknown. */
export async function deleteSchedule(store: ObjectStore, underlying: string): Promise<Schedule> {
  const schedule = await skipDamaged(getSchedule(store, underlying));
  await store.delete(keyOf(underlying));
  return schedule ?? { underlying, models: [] };
}

export function listSchedules(store: ObjectStore, page: { limit: number; cursor?: string }): Promise<Page<Schedule>> {
  return listPage(store, FOLDER, page, (name) => SCHEDULE.read(store, FOLDER + name));
}

export async function countSchedules(store: ObjectStore): Promise<number> {
  return (await store.list(FOLDER)).length;
}
