import { once } from "node:events";
import type { IncomingHttpHeaders, Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { createApp } from "../../functions/api/app.ts";
import { keyGate } from "../../functions/api/gate.ts";
import { problemResponse } from "../../functions/api/problem.ts";
import { overBudget } from "../../functions/api/work.ts";
import { InputError } from "../../shared/errors.ts";
import { listModels } from "../../shared/features/models/list.ts";
import { transientServices } from "../../shared/features/transient-services.ts";
import { hasKeys } from "../../shared/platform/access/api-keys.ts";
import { startRequestPool } from "./request-pool.ts";
import { startRunner } from "./runner.ts";
import { localServices } from "./services.ts";
import { checkedTimeZone, startTimetable } from "./timetable.ts";
import { warmUp } from "./warm-up.ts";

export interface ServerOptions {
  /** 0 takes any free port. */
  port: number;
  /** The address to listen on; by default, 127.0.0.1. Any but loopback needs keys. */
  host?: string;
  dataFolder: string;
  /** Threads that run jobs; by default, one for each core. */
  workers?: number;
  /** Of the nightly and weekly timetable; by default, the machine's. */
  timeZone?: string;
}

export interface LocalServer {
  url: string;
  close(): Promise<void>;
}

const KEY_CACHE_MS = 200;
/** With Node's 5 seconds, a client that computes between two requests finds its connection closed. This outlasts a proxy's usual 60. */
const KEEP_ALIVE_MS = 75_000;
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** A web page can reach a loopback port directly, or under a name of its own that it points there (DNS rebinding). */
function foreignCaller({ host = "", origin }: IncomingHttpHeaders): Response | undefined {
  if (!LOOPBACK_HOST.test(host)) {
    return problemResponse(new InputError("forbidden", "This server answers only to the Host 127.0.0.1 or localhost"));
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    return problemResponse(new InputError("forbidden", "This server does not answer pages from another Origin"));
  }
  return undefined;
}

function httpServer(fetch: Parameters<typeof createAdaptorServer>[0]["fetch"]): Server {
  return createAdaptorServer({ serverOptions: { keepAliveTimeout: KEEP_ALIVE_MS }, fetch }) as Server;
}

/** Serves the API, runs its jobs, and keeps the timetable. It asks for a key as soon as the data folder has any. */
export async function startServer(options: ServerOptions): Promise<LocalServer> {
  const { port, host = "127.0.0.1", dataFolder, workers, timeZone } = options;
  const hostInUrl = isIPv6(host) ? `[${host}]` : host;
  const zone = checkedTimeZone(timeZone);
  const services = localServices(dataFolder);
  let needsKey = await hasKeys(services.commonStore);
  if (!needsKey && !LOOPBACK_HOST.test(hostInUrl)) {
    throw new InputError("forbidden", `To serve on ${host}, first make a key with \`smilefit keys create\``);
  }
  const pool = startRequestPool(dataFolder);
  const open = createApp(services, undefined, pool.policy(false));
  const guarded = createApp(services, keyGate(services, KEY_CACHE_MS), pool.policy(true));
  const lookForKeys = async (): Promise<void> => {
    if (!needsKey && (await hasKeys(services.commonStore))) needsKey = true;
  };
  const server = httpServer(async (request, bindings) => {
    const { headers } = bindings.incoming;
    // The first key may be used the moment that it is made, and must not be served as the default desk.
    if (!needsKey && headers.authorization) await lookForKeys();
    return needsKey ? guarded.fetch(request, bindings) : (foreignCaller(headers) ?? open.fetch(request, bindings));
  });
  // A network that cannot be loaded should stop the start, not the first caller.
  await listModels(services);
  await once(server.listen(port, host), "listening");
  const keyWatch = setInterval(() => lookForKeys().catch(console.error), KEY_CACHE_MS).unref();
  const runner = startRunner(dataFolder, workers);
  services.workers = runner.health;
  const timetable = startTimetable(services, zone);
  const closing = new AbortController();
  const twin = createApp(transientServices(), undefined, { ...pool.policy(false), whenSpent: overBudget });
  const warming = warmUp(server, httpServer(twin.fetch), closing.signal).catch(
    (error) => closing.signal.aborted || console.error(error),
  );
  return {
    url: `http://${hostInUrl}:${(server.address() as AddressInfo).port}`,
    async close() {
      clearInterval(keyWatch);
      timetable.stop();
      closing.abort();
      await Promise.all([once(server.close(), "close").then(pool.close), runner.close(), warming]);
    },
  };
}
