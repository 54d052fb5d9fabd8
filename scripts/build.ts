import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { parse } from "yaml";
import { REQUIRE_BANNER } from "./bundle.ts";
import { buildKernels } from "./kernels.ts";

const ENTRY_POINTS = {
  "local-worker": "infra/local/worker-thread.ts",
  "request-thread": "infra/local/request-thread.ts",
  index: "index.ts",
  "label-worker": "scripts/train/label-worker.ts",
};

const FOR_NODE = {
  outdir: "dist",
  bundle: true,
  // Loading libraries file by file would take half of a command's time. These start threads, or are seldom needed.
  external: ["piscina", "cli-progress", "@aws-sdk/*"],
  minifySyntax: true,
  minifyWhitespace: true,
  // Keeps the lines of a stack trace short enough to print.
  lineLimit: 200,
  platform: "node",
  target: "node20",
  logLevel: "warning",
} satisfies BuildOptions;
/** The functions that this calls are the ones whose bytecode is kept. */
const USUAL_COMMAND = ["calibrate", "examples/quotes.csv", "--model", "heston"];

// Bytecode must never outlive its source: V8 compares only their lengths.
rmSync("dist/bytecode", { recursive: true, force: true });
await buildKernels();
await build({ ...FOR_NODE, entryPoints: ENTRY_POINTS, splitting: true, format: "esm", banner: REQUIRE_BANNER });
// The SDK needs nothing of Node.
await build({ entryPoints: { sdk: "sdk/index.ts" }, outdir: "dist", bundle: true, format: "esm", logLevel: "warning" });

const FOR_BROWSERS = { outdir: "dist", bundle: true, minify: true, target: "es2023", logLevel: "warning" } as const;
await build({
  ...FOR_BROWSERS,
  entryPoints: [
    { in: "console/main.tsx", out: "console" },
    { in: "console/style.css", out: "console" },
    { in: "console/swagger-start.ts", out: "swagger-start" },
  ],
  format: "esm",
});
await build({ ...FOR_BROWSERS, entryPoints: { "console-frame": "console/report-frame.ts" } });

// What /docs serves.
writeFileSync("dist/openapi.json", JSON.stringify(parse(readFileSync("openapi.yaml", "utf8"))));
for (const asset of ["swagger-ui-bundle.js", "swagger-ui.css"])
  copyFileSync(`node_modules/swagger-ui-dist/${asset}`, `dist/${asset}`);
// What a report inlines.
await build({
  entryPoints: { views: "shared/views/browser/main.ts" },
  outdir: "dist",
  bundle: true,
  minify: true,
  // A page writes workbooks, and reads none.
  external: ["./read-workbook.ts"],
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "warning",
});

// Only a classic script can start from bytecode. cli/script.ts gives it `require` and `moduleUrl`.
const command = await build({
  ...FOR_NODE,
  entryPoints: ["cli/main.ts"],
  write: false,
  format: "cjs",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "moduleUrl" },
  banner: { js: '(function (require, moduleUrl) { "use strict";' },
  footer: { js: "})" },
});
// One character past ASCII, as esbuild leaves in a regular expression, would double the script's size in memory.
const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync("dist/command.js", command.outputFiles[0].text.replaceAll(/[\x80-\uffff]/g, escaped));
await build({
  ...FOR_NODE,
  entryPoints: { cli: "cli/start.ts", "keep-bytecode": "scripts/keep-bytecode.ts" },
  format: "esm",
});
execFileSync(process.execPath, ["dist/keep-bytecode.js", ...USUAL_COMMAND], { stdio: ["ignore", "ignore", "inherit"] });
