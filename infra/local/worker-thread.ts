import { workerData } from "node:worker_threads";
import { threadHandler } from "../../functions/worker/thread.ts";
import { localServices } from "./services.ts";

const { dataFolder } = workerData as { dataFolder?: string };

export default threadHandler(
  dataFolder === undefined ? (await import("../aws/services.ts")).awsServices() : localServices(dataFolder),
);
