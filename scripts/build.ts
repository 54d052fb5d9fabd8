import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { parse } from "yaml";
import { buildKernels } from "./kernels.ts";

const ENTRY_POINTS = {
  "local-worker": "infra/local/worker-thread.ts",
  cli: "cli/main.ts",
  index: "index.ts",
  sdk: "sdk/index.ts",
  "label-worker": "scripts/train/label-worker.ts",
};

await buildKernels();
await build({
  entryPoints: ENTRY_POINTS,
  outdir: "dist",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  logLevel: "warning",
});

// What /docs serves.
writeFileSync("dist/openapi.json", JSON.stringify(parse(readFileSync("openapi.yaml", "utf8"))));
for (const asset of ["swagger-ui-bundle.js", "swagger-ui.css"])
  copyFileSync(`node_modules/swagger-ui-dist/${asset}`, `dist/${asset}`);
// What a report inlines.
copyFileSync("node_modules/echarts/dist/echarts.min.js", "dist/echarts.min.js");
