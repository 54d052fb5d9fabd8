import { availableParallelism } from "node:os";
import { Command } from "commander";
import { EXIT, Failure } from "./failure.ts";
import { wholeNumber } from "./options.ts";
import { onStop } from "./signals.ts";

export const workerCommand = new Command("worker")
  .description("run the jobs of a deployment on AWS, named by SMILEFIT_QUEUE_URL and SMILEFIT_BUCKET")
  .option("--threads <count>", "threads that run jobs (default: one for each core)", wholeNumber(1, 1024))
  .action(async ({ threads = availableParallelism() }: { threads?: number }) => {
    const { awsInbox } = await import("../infra/aws/queue.ts");
    const { awsServices } = await import("../infra/aws/services.ts");
    const { runWorkers } = await import("../infra/local/runner.ts");
    const inbox = await awsInbox().catch((error: Error) => {
      throw new Failure(`The queue or bucket cannot be used: ${error.message || error.name}`, EXIT.failed);
    });
    const runner = runWorkers(awsServices(), inbox, threads);
    onStop(runner.close);
    console.log(`Smilefit is running jobs on ${threads} threads`);
  });
