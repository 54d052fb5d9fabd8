// Starts moto on a free loopback port, and points every AWS client of the tests and their children at it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export default async function setup() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const endpoint = `http://127.0.0.1:${port}`;

  for (const name in process.env) if (name.startsWith("AWS_")) delete process.env[name];
  Object.assign(process.env, {
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: "us-east-1",
    AWS_ACCESS_KEY_ID: "testing",
    AWS_SECRET_ACCESS_KEY: "testing",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: "/dev/null",
    AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
  });

  const moto = spawn(process.env.MOTO_SERVER ?? "moto_server", ["-H", "127.0.0.1", "-p", `${port}`], {
    stdio: "ignore",
  });
  await once(moto, "spawn").catch((cause) => {
    throw new Error("Install moto, and put moto_server on PATH or name it in MOTO_SERVER", { cause });
  });
  while (!(await fetch(`${endpoint}/moto-api/`).catch(() => undefined))) {
    if (moto.exitCode !== null) throw new Error(`moto_server ended with code ${moto.exitCode}`);
    await sleep(100);
  }
  return () => void moto.kill();
}
