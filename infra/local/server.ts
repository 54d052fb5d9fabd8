import { once } from "node:events";
import type { IncomingHttpHeaders, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { createApp } from "../../functions/api/app.ts";
import { problemResponse } from "../../functions/api/problem.ts";
import { InputError } from "../../shared/errors.ts";
import { startRunner } from "./runner.ts";
import { localServices } from "./services.ts";
import { warmUp } from "./warm-up.ts";

export interface ServerOptions {
  /** 0 takes any free port. */
  port: number;
  dataFolder: string;
  /** Threads that run jobs; by default, one for each core. */
  workers?: number;
}

export interface LocalServer {
  url: string;
  close(): Promise<void>;
}

export const DEFAULT_PORT = 8787;
export const DEFAULT_DATA_FOLDER = ".smilefit";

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

/** Serves the API on loopback, and runs its jobs. */
export async function startServer({ port, dataFolder, workers }: ServerOptions): Promise<LocalServer> {
  const app = createApp(localServices(dataFolder));
  const server = createAdaptorServer({
    fetch: (request, bindings) => foreignCaller(bindings.incoming.headers) ?? app.fetch(request, bindings),
  }) as Server;
  await warmUp(app);
  await once(server.listen(port, "127.0.0.1"), "listening");
  const runner = startRunner(dataFolder, workers);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      await Promise.all([once(server.close(), "close"), runner.close()]);
    },
  };
}
