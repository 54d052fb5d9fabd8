import { existsSync } from "node:fs";
import { build } from "esbuild";
import { buildKernels } from "./kernels.ts";

const ENTRY_POINTS = {
  "local-server": "infra/local/main.ts",
  "local-worker": "infra/local/worker-thread.ts",
  cli: "cli/main.ts",
  "label-worker": "scripts/train/label-worker.ts",
};

await buildKernels();
await build({
  entryPoints: Object.fromEntries(Object.entries(ENTRY_POINTS).filter(([, path]) => existsSync(path))),
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  logLevel: "warning",
});
