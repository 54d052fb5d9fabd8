// Serves, one at a time, the requests that would hold up the API's own thread.

import { workerData } from "node:worker_threads";
import { createApp } from "../../functions/api/app.ts";
import { keyGate } from "../../functions/api/gate.ts";
import { countCallsIn } from "../../shared/core/networks/native-calls.ts";
import type { HandedRequest, HandedResponse } from "./request-pool.ts";
import { localServices } from "./services.ts";

const services = localServices((workerData as { dataFolder: string }).dataFolder);
const [open, guarded] = [createApp(services), createApp(services, keyGate(services, 0))];

export default async function serve({ url, needsKey, nativeCalls, ...init }: HandedRequest): Promise<HandedResponse> {
  countCallsIn(nativeCalls);
  const response = await (needsKey ? guarded : open).fetch(new Request(url, init as RequestInit));
  return { status: response.status, headers: [...response.headers], body: await response.arrayBuffer() };
}
