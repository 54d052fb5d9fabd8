// Compiling the command would take a third of a short run, so the build keeps V8's bytecode beside the bundle.
import type { Script } from "node:vm";

// An `import` of Node's own modules also loads all that they could export.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const vm = process.getBuiltinModule("node:vm");
const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);

/** Bytecode suits only the kind of Node that made it. Any other compiles as usual. */
export const BYTECODE = new URL(`bytecode/${process.version}-${process.platform}-${process.arch}`, import.meta.url);

/** Starts the bundle of main.ts. */
export function startCommand(): Script {
  const filename = require.resolve("./command.js");
  const cachedData = existsSync(BYTECODE) ? readFileSync(BYTECODE) : undefined;
  const script = new vm.Script(readFileSync(filename, "latin1"), { filename, cachedData });
  script.runInThisContext()(require, import.meta.url);
  return script;
}
