import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { apiHandler } from "../functions/api/lambda.ts";
import { Smilefit } from "../sdk/index.ts";
import { JOB_KINDS } from "../shared/features/job-kinds.ts";
import { transientServices } from "../shared/features/transient-services.ts";
import { createKey } from "../shared/platform/access/api-keys.ts";
import { runQueued } from "../shared/platform/jobs/run-task.ts";
import type { Job } from "../shared/platform/jobs/schemas.ts";
import type { Market } from "../shared/quant/market/market.ts";
import { type Caller, type Held, type Operation, otherOperations, sizedOperations } from "./operations.ts";
import { gatewayEvent } from "./support/lambda.ts";
import { type Client, succeeded, withDataFolder, withIdleServer, withServerOn } from "./support/server.ts";
import { figure, printTable, time } from "./support/timing.ts";

type Body = Parameters<Caller["send"]>[2];
type OperationsOf = typeof sizedOperations;
/** For each operation and interface, its median on each market. */
type Times = Map<string, Record<string, number[]>>;

const FLOOR = "Nothing: an idle server, or Node alone";
const typeOf = (body: Body): string => (typeof body === "string" ? "text/csv" : "application/json");
const texts = new WeakMap<object, string>();

/** A client that sends one body again and again writes it out only once. */
function textOf(body: Body): string | undefined {
  if (typeof body !== "object") return body;
  if (!texts.has(body)) texts.set(body, JSON.stringify(body));
  return texts.get(body);
}

function callerOf(send: Caller["send"], work = async (): Promise<unknown> => undefined): Caller {
  return {
    send,
    async job(kind, body) {
      const job = await send<Job>("POST", `/v1/jobs/${kind}`, body);
      await work();
      return succeeded(job, (path) => send("GET", path));
    },
  };
}

function overHttp({ call }: Client): Caller {
  return callerOf((method, path, body) =>
    call(path, body === undefined ? body : Buffer.from(textOf(body) as string), typeOf(body), method),
  );
}

function bySdk({ url }: Client): Caller {
  const { client } = new Smilefit({ url });
  return callerOf((method, path, body) => {
    const file = typeof body === "string" && { bodySerializer: null, headers: { "Content-Type": typeOf(body) } };
    return client.request({ method, url: path, body, responseStyle: "data", ...file }) as never;
  });
}

/** The handler in this process, on a store in memory. A job's tasks run here in turn. */
async function byLambda(): Promise<Caller> {
  process.env.POWERTOOLS_METRICS_DISABLED = "true";
  const services = transientServices();
  const handler = apiHandler(services);
  const authorization = `Bearer ${(await createKey(services.store, "default", true)).text}`;
  const send: Caller["send"] = async (method, path, body) => {
    const event = gatewayEvent(method, path, { authorization, "content-type": typeOf(body) });
    const reply = await handler({ ...event, body: textOf(body) });
    if (reply.statusCode >= 300) throw new Error(reply.body);
    return reply.headers["content-type"].includes("json") ? JSON.parse(reply.body) : reply.body;
  };
  return callerOf(send, () => runQueued(services, JOB_KINDS));
}

async function runNode(args: string[], folder: string, input?: Body): Promise<void> {
  const running = promisify(execFile)(process.execPath, args, { env: { SMILEFIT_DATA: folder }, maxBuffer: Infinity });
  running.child.stdin?.end(textOf(input));
  await running;
}

async function stock(caller: Caller, market: Market): Promise<Held> {
  const [calibration, snapshot] = await Promise.all([
    caller.send<{ id: string }>("POST", "/v1/calibrations", { model: "heston", market }),
    caller.send<{ id: string }>("POST", "/v1/markets", market),
    caller.send("PUT", `/v1/schedules/${market.underlying}`, { models: ["heston"] }),
  ]);
  const job = (await caller.job("recalibrations", { asOf: market.asOf })) as Job;
  return { calibration: calibration.id, market: snapshot.id, job: job.id };
}

async function timeMarket(market: Market, operationsOf: OperationsOf, times: Times, folder: string): Promise<void> {
  async function note(name: string, way: string, work: (run: number) => unknown): Promise<void> {
    const row = times.get(name) ?? {};
    times.set(name, { ...row, [way]: [...(row[way] ?? []), (await time(work, 0.4, 3)).p50] });
  }
  await withIdleServer(async (idle) => {
    for (const [way, { send }] of Object.entries({ HTTP: overHttp(idle), SDK: bySdk(idle) })) {
      await note(FLOOR, way, () => send("POST", "/", operationsOf === sizedOperations ? market : {}));
    }
  });
  await note(FLOOR, "Command", () => runNode(["-e", ""], folder));
  await withServerOn(folder, async (client) => {
    // Counted by operation: a night goes a day back with each run, and dates end at 1970.
    const runs: Record<string, number> = {};
    const callers = { HTTP: overHttp(client), SDK: bySdk(client), Lambda: await byLambda() };
    for (const [way, caller] of Object.entries(callers)) {
      for (const [name, { call, command }] of Object.entries<Operation>(
        operationsOf(market, await stock(caller, market)),
      )) {
        runs[name] ??= 0;
        if (call) await note(name, way, () => call(caller, runs[name]++));
        if (!command || way !== "HTTP") continue;
        const line = command[0].replace("URL", `--url ${client.url}`).replace("FOLDER", folder);
        await note(name, "Command", () => runNode(["dist/cli.js", ...line.split(" ")], folder, command[1]));
      }
    }
  });
}

async function printTimes(title: string, markets: Market[], operationsOf: OperationsOf): Promise<void> {
  const times: Times = new Map();
  for (const market of markets) await withDataFolder((folder) => timeMarket(market, operationsOf, times, folder));
  const worst = ({ HTTP, Command }: Record<string, number[]>): number => (HTTP ?? Command).at(-1) as number;
  const rows = [...times]
    .sort((a, b) => worst(b[1]) - worst(a[1]))
    .map(([Operation, row]) => {
      const cells = ["HTTP", "SDK", "Lambda", "Command"].map((way) => [
        way,
        row[way]?.map((ms) => figure(ms, 2)).join(" / ") ?? "–",
      ]);
      return { Operation, ...Object.fromEntries(cells) };
    });
  printTable(title, rows);
}

/** Heston through each endpoint and subcommand, by each interface. */
export async function benchInterfaces(markets: Market[]): Promise<void> {
  const sizes = markets.map(({ quotes }) => quotes.length.toLocaleString("en")).join(" / ");
  await printTimes(`Median milliseconds on ${sizes} quotes, slowest first`, markets, sizedOperations);
  await printTimes("Median milliseconds, whatever the size", markets.slice(0, 1), otherOperations);
}
