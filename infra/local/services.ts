import { join } from "node:path";
import { type Services, systemClock } from "../../shared/service/services.ts";
import { FileQueue } from "../../shared/storage/file-queue.ts";
import { FileStore } from "../../shared/storage/file-store.ts";
import { shippedSurrogates } from "../../shared/surrogate/surrogates.ts";

export const objectsFolder = (dataFolder: string): string => join(dataFolder, "objects");
export const queueFolder = (dataFolder: string): string => join(dataFolder, "queue");

/** The services of one machine, kept in a folder. Jobs wait there until a runner is started on it. */
export function localServices(dataFolder: string): Services {
  return {
    store: new FileStore(objectsFolder(dataFolder)),
    queue: new FileQueue(queueFolder(dataFolder)),
    surrogates: shippedSurrogates,
    now: systemClock,
  };
}
