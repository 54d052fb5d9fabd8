import { once } from "node:events";
import type { IncomingHttpHeaders, Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { createApp } from "../../functions/api/app.ts";
import { problemResponse } from "../../functions/api/problem.ts";
import { InputError } from "../../shared/errors.ts";
import { startRunner } from "./runner.ts";
import { localServices } from "./services.ts";
import { checkedTimeZone, startTimetable } from "./timetable.ts";
import { warmUp } from "./warm-up.ts";

export interface ServerOptions {
  /** 0 takes any free port. */
  port: number;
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

/** Serves the API on loopback, runs its jobs, and keeps the timetable. */
export async function startServer({ port, dataFolder, workers, timeZone }: ServerOptions): Promise<LocalServer> {
  const zone = checkedTimeZone(timeZone);
  const services = localServices(dataFolder);
  const app = createApp(services);
  const server = createAdaptorServer({
    fetch: (request, bindings) => foreignCaller(bindings.incoming.headers) ?? app.fetch(request, bindings),
  }) as Server;
  await warmUp(app);
  await once(server.listen(port, "127.0.0.1"), "listening");
  const runner = startRunner(dataFolder, workers);
  const timetable = startTimetable(services, zone);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      timetable.stop();
      await Promise.all([once(server.close(), "close"), runner.close()]);
    },
  };
}
