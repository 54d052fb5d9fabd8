// Runs a command, and keeps the bytecode of all that it called.
import { mkdirSync, writeFileSync } from "node:fs";
import { BYTECODE, startCommand } from "../cli/script.ts";

const script = startCommand();
process.once("exit", () => {
  mkdirSync(new URL(".", BYTECODE), { recursive: true });
  writeFileSync(BYTECODE, script.createCachedData());
  // A command that fails, as while its network is being retrained, must not stop the build.
  process.exitCode = 0;
});
