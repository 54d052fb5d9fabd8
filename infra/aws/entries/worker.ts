import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import { deadLetterHandler, type SqsHandler, workerHandler } from "../../../functions/worker/handler.ts";
import { awsServices } from "../services.ts";

const services = awsServices();
const metrics = new Metrics({ namespace: "Smilefit", serviceName: "worker" });
const work = workerHandler(services);

/** A task that fails is reported in the reply, so Lambda's own count of errors misses it. */
export const handler: SqsHandler = async (event) => {
  const reply = await work(event);
  metrics.addMetric("FailedTasks", MetricUnit.Count, reply.batchItemFailures.length).publishStoredMetrics();
  return reply;
};

export const deadLetters = deadLetterHandler(services);
