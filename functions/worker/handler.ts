import { BatchProcessor, EventType, processPartialResponse } from "@aws-lambda-powertools/batch";
import { Logger } from "@aws-lambda-powertools/logger";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { JOB_KINDS } from "../../shared/features/job-kinds.ts";
import { type JobKind, TASK_TIMEOUT_SECONDS } from "../../shared/platform/jobs/kind.ts";
import { abandonTask, readTask, runTask } from "../../shared/platform/jobs/run-task.ts";
import type { Services } from "../../shared/platform/services.ts";
import { MAX_DELIVERIES } from "../../shared/platform/storage/queue.ts";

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

function abandonCrashed(services: Services, body: string): Promise<void> {
  const reason = `its worker crashed, or took over ${TASK_TIMEOUT_SECONDS} seconds, ${MAX_DELIVERIES} times`;
  return abandonTask(services, readTask(body), reason);
}

/** The handler of the task queue. */
export function workerHandler(services: Services, kinds: readonly JobKind[] = JOB_KINDS): SqsHandler {
  return batchHandler(async ({ body, attributes }) => {
    const deliveries = Number(attributes.ApproximateReceiveCount);
    // Only a queue with no dead-letter queue, such as the embedded one, goes on delivering.
    if (deliveries > MAX_DELIVERIES) return abandonCrashed(services, body);
    const task = readTask(body);
    try {
      await runTask(services, kinds, task);
    } catch (error) {
      if (deliveries === MAX_DELIVERIES) await abandonTask(services, task, String(error));
      throw error;
    }
  });
}

/** The handler of the dead-letter queue: it fails the jobs of tasks that never got to report a reason. */
export function deadLetterHandler(services: Services): SqsHandler {
  return batchHandler(({ body }) => abandonCrashed(services, body));
}
