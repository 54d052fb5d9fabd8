import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import { Logger } from "@aws-lambda-powertools/logger";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { abandonTask } from "../../shared/platform/jobs/run-task.ts";
import { type Executor, openTask, supervisor } from "../../shared/platform/jobs/supervisor.ts";
import type { Services } from "../../shared/platform/services.ts";

export type SqsHandler = (event: SQSEvent) => Promise<SQSBatchResponse>;

const logger = new Logger({ serviceName: "smilefit-worker" });

function batchHandler(handle: (record: SQSRecord) => Promise<void>): SqsHandler {
  const logged = (record: SQSRecord): Promise<void> =>
    handle(record).catch((error) => {
      logger.error("A task failed", { task: record.body, error });
      throw error;
    });
  return (event) =>
    processPartialResponse(event, logged, new BatchProcessor(EventType.SQS), { throwOnFullBatchFailure: false });
}

/** The handler of the task queue. */
export function workerHandler(services: Services, execute: Executor): SqsHandler {
  const supervise = supervisor(services, execute);
  return batchHandler(({ body, attributes }) => supervise({ body, count: Number(attributes.ApproximateReceiveCount) }));
}

/** The handler of the dead-letter queue: it fails the jobs of tasks that the queue has given up on. */
export function deadLetterHandler(services: Services): SqsHandler {
  return batchHandler(async ({ body }) => {
    const task = await openTask(services, body);
    if (task) await abandonTask(services, task, "for days, no worker could run it or reach the store");
  });
}
