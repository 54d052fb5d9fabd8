import { Cron } from "croner";
import { type ScheduleEvent, scheduleHandler, TIMETABLE } from "../../functions/schedule/handler.ts";
import { InputError } from "../../shared/errors.ts";
import type { Services } from "../../shared/platform/services.ts";

/** The zone's full name; by default, the machine's. */
export function checkedTimeZone(timeZone?: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new InputError(
      "invalid-request",
      `${JSON.stringify(timeZone)} is no time zone: give one such as Europe/London`,
    );
  }
}

/** Sends the schedule handler the events that EventBridge Scheduler would, for as long as the server runs. */
export function startTimetable(services: Services, timeZone: string): { stop(): void } {
  const handle = scheduleHandler(services);
  const crons = Object.entries(TIMETABLE).map(([task, time]) => {
    const pattern = `${time.minute} ${time.hour} * * ${"weekDay" in time ? time.weekDay : "*"}`;
    const report = (error: unknown): void => console.error(`The ${task} task could not start:`, error);
    return new Cron(pattern, { timezone: timeZone, unref: true, catch: report }, async (cron) => {
      // A machine that slept wakes late, perhaps on the next day: the event keeps the time at which it was due.
      const [due] = cron.previousRuns(1, new Date(Date.now() + 1000));
      await handle({ task: task as ScheduleEvent["task"], scheduledTime: due.toISOString(), timeZone });
    });
  });
  return {
    stop() {
      for (const cron of crons) cron.stop();
    },
  };
}
