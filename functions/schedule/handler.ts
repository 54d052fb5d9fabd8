// EventBridge Scheduler delivers at least once, so every job's idempotency key comes from the event's date.

import * as z from "zod";
import { reviews, startTraining } from "../../shared/features/learning/review-job.ts";
import { hasNewEvidence } from "../../shared/features/learning/training/survey.ts";
import { recalibrations } from "../../shared/features/nightly/job.ts";
import { countSchedules } from "../../shared/features/nightly/schedules.ts";
import { deskServices, listDesks } from "../../shared/platform/access/desks.ts";
import { submitJob } from "../../shared/platform/jobs/submit.ts";
import { parse } from "../../shared/platform/requests/parse.ts";
import type { Services } from "../../shared/platform/services.ts";
import { modelsWith } from "../../shared/quant/models/registry.ts";

/** When each task runs, in the deployment's time zone. Both avoid the hours that summer time skips or repeats. */
export const TIMETABLE = {
  nightly: { hour: "22", minute: "30" },
  weekly: { weekDay: "SUN", hour: "12", minute: "0" },
} as const;

const EventSchema = z.strictObject({
  task: z.enum(["nightly", "weekly"]),
  /** On AWS, the schedule's input has `<aws.scheduler.scheduled-time>` here, so a late delivery keeps its date. */
  scheduledTime: z.iso.datetime({ offset: true }),
  timeZone: z.string(),
});
export type ScheduleEvent = z.infer<typeof EventSchema>;

/** Calendars in Sweden are written as ISO dates. */
function dateIn(timeZone: string, time: string): string {
  return new Date(time).toLocaleDateString("sv-SE", { timeZone });
}

/** A desk's own part of the night. */
async function recalibrate(asOf: string, services: Services): Promise<string[]> {
  if ((await countSchedules(services.store)) === 0) return [];
  return [(await submitJob(services, recalibrations, { asOf }, `schedule:nightly:${asOf}`)).id];
}

async function nightly(date: string, services: Services): Promise<string[]> {
  const desks = await listDesks(services.commonStore);
  // All are awaited, so that one desk's fault does not cost the others their night.
  const started = await Promise.allSettled([
    ...desks.map((desk) => recalibrate(date, deskServices(services, desk))),
    submitJob(services, reviews, { retrain: true }, `schedule:review:${date}`).then(({ id }) => [id]),
  ]);
  return started.flatMap((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });
}

async function weekly(date: string, services: Services): Promise<string[]> {
  const jobs: string[] = [];
  for (const { name } of modelsWith("retraining")) {
    if (await hasNewEvidence(name, services)) jobs.push(await startTraining(name, date, services));
  }
  return jobs;
}

/** The handler of the schedules' events. It gives the ids of the jobs that they started. */
export function scheduleHandler(services: Services): (event: ScheduleEvent) => Promise<{ jobs: string[] }> {
  return async (event) => {
    const { task, scheduledTime, timeZone } = parse(EventSchema, event);
    return { jobs: await { nightly, weekly }[task](dateIn(timeZone, scheduledTime), services) };
  };
}
