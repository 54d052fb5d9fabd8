import { fileURLToPath } from "node:url";
import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import { deadLetterHandler, type SqsHandler, workerHandler } from "../../../functions/worker/handler.ts";
import { taskPool } from "../../../functions/worker/pool.ts";
import { awsServices } from "../services.ts";

const services = awsServices();
const metrics = new Metrics({ namespace: "Smilefit", serviceName: "worker" });
// The runtime's own options are not for a thread.
const threadOptions = { filename: fileURLToPath(new URL("task-thread.js", import.meta.url)), execArgv: [] };
let work: SqsHandler | undefined;

/** A task that fails is reported in the reply, so Lambda's own count of errors misses it. */
export const handler: SqsHandler = async (event) => {
  // Started here, since the dead-letter function shares this module and needs no thread.
  work ??= workerHandler(services, taskPool(1, threadOptions).execute);
  const reply = await work(event);
  metrics.addMetric("FailedTasks", MetricUnit.Count, reply.batchItemFailures.length).publishStoredMetrics();
  return reply;
};

export const deadLetters = deadLetterHandler(services);
