// The real API bundle, cold and warm, on a stand-in for S3 that answers at once. Run it on Node 24, as Lambda does.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createApp } from "../functions/api/app.ts";
import type { Reply } from "../functions/api/lambda.ts";
import { localServices } from "../infra/local/services.ts";
import { bundleFunctions } from "../scripts/bundle.ts";
import { median } from "../shared/core/numerics/statistics.ts";
import { calibrate } from "../shared/features/calibrations/calibrate.ts";
import { CalibrationRequestSchema } from "../shared/features/calibrations/request-schemas.ts";
import { createKey } from "../shared/platform/access/api-keys.ts";
import { parse } from "../shared/platform/requests/parse.ts";
import type { ObjectStore } from "../shared/platform/storage/object-store.ts";
import { printCosts } from "./lambda-costs.ts";
import { gatewayEvent, type RunningFunction, startFunction } from "./support/lambda.ts";
import { generatedMarket } from "./support/markets.ts";
import { withDataFolder } from "./support/server.ts";
import { printTable, time } from "./support/timing.ts";

const COLD_STARTS = 9;
const WARM_CALLS = 3000;

/** It reads from a store, lists nothing, and forgets what it is given. */
function s3StandIn(store: ObjectStore): Server {
  return createServer(async (request, reply) => {
    await once(request.resume(), "end");
    const key = new URL(request.url ?? "", "http://localhost").pathname.replace(/^\/bucket\/?/, "");
    reply.end(request.method === "PUT" ? "" : key ? await store.get(key) : "<ListBucketResult/>");
  }).listen(0, "127.0.0.1");
}

async function benchIn(folder: string): Promise<void> {
  await bundleFunctions(folder);
  const services = localServices(join(folder, "data"));
  const headers = { authorization: `Bearer ${(await createKey(services.store, "bench")).text}` };
  const s3 = s3StandIn(services.store);
  await once(s3, "listening");
  const env = { SMILEFIT_BUCKET: "bucket", AWS_ENDPOINT_URL: `http://127.0.0.1:${(s3.address() as AddressInfo).port}` };
  const market = generatedMarket(8, 100);

  async function post(running: RunningFunction, body: string): Promise<{ ms: number; peakMb: number }> {
    const { reply, ...used } = await running.invoke<Reply>(gatewayEvent("POST", "/v1/calibrations", headers, body));
    if (reply.statusCode !== 200) throw new Error(reply.body);
    return used;
  }

  const cold = { ms: [] as number[], peakMb: [] as number[] };
  while (cold.ms.length < COLD_STARTS) {
    const start = performance.now();
    const running = startFunction(folder, "api.handler", env);
    cold.peakMb.push((await post(running, JSON.stringify({ model: "heston", market }))).peakMb);
    cold.ms.push(performance.now() - start);
    await running.stop();
  }
  printTable(`From process start to the first Heston reply, with a key and stored, over ${COLD_STARTS} starts`, [
    { "Median, ms": median(cold.ms), "Worst, ms": Math.max(...cold.ms), "Peak memory, MB": Math.max(...cold.peakMb) },
  ]);

  const request = { model: "heston", market, store: false };
  const body = JSON.stringify(request);
  const running = startFunction(folder, "api.handler", env);
  const warm: number[] = [];
  while (warm.length < 2 * WARM_CALLS) warm.push((await post(running, body)).ms);
  await running.stop();
  const app = createApp(services);
  const init = {
    method: "POST",
    headers: { "content-type": "application/json", "content-length": `${body.length}` },
    body,
  };
  const handlerMs = median(warm.slice(WARM_CALLS));
  const inProcess = {
    "calibrate(), on objects": () => calibrate(parse(CalibrationRequestSchema, request), services),
    "The API in-process, on JSON": async () => (await app.request("/v1/calibrations", init)).text(),
  };
  const rows: Record<string, string | number>[] = [
    { Call: "The Lambda handler, with its key check and log line", "Median, ms": handlerMs },
  ];
  for (const [Call, work] of Object.entries(inProcess)) {
    const { p50 } = await time(work, 2);
    rows.push({ Call, "Median, ms": p50, "The handler takes more by, ms": handlerMs - p50 });
  }
  printTable(`Warm, Heston on ${market.quotes.length} quotes, not stored`, rows);

  s3.close();
  await printCosts(market, handlerMs);
}

export const benchLambda = (): Promise<void> => withDataFolder(benchIn);
