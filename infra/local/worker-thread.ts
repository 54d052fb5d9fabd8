import { workerData } from "node:worker_threads";
import { workerHandler } from "../../functions/worker/handler.ts";
import { localServices } from "./services.ts";

const { dataFolder } = workerData as { dataFolder?: string };

export default workerHandler(
  dataFolder === undefined ? (await import("../aws/services.ts")).awsServices() : localServices(dataFolder),
);
