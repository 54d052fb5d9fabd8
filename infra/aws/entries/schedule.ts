import { Logger } from "@aws-lambda-powertools/logger";
import { type ScheduleEvent, scheduleHandler } from "../../../functions/schedule/handler.ts";
import { awsServices } from "../services.ts";

const logger = new Logger({ serviceName: "smilefit-schedule" });
const start = scheduleHandler(awsServices());

export async function handler(event: ScheduleEvent): Promise<{ jobs: string[] }> {
  const started = await start(event);
  logger.info("The timetable started jobs", { ...event, ...started });
  return started;
}
