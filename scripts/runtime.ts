import { cpSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

export const LAMBDA_PLATFORM = "linux/x64";
const PACKAGE = "node_modules/onnxruntime-node";

/**
 * Copies ONNX Runtime into `folder`/node_modules, with the binaries of these platforms only. Its install script, which
 * downloads CUDA, stays behind. Its twenty scripts become one, which loads in a third of the time.
 */
export function copyOnnxRuntime(folder: string, platforms: string[]): void {
  const filter = (path: string): boolean => !path.includes("libonnxruntime_providers_");
  for (const part of ["package.json", ...platforms.map((platform) => `bin/napi-v6/${platform}`)]) {
    cpSync(join(PACKAGE, part), join(folder, PACKAGE, part), { recursive: true, filter });
  }
  buildSync({
    entryPoints: [join(PACKAGE, "dist/index.js")],
    outdir: join(folder, PACKAGE, "dist"),
    bundle: true,
    platform: "node",
    external: ["*.node"],
    banner: { js: "// ONNX Runtime. Copyright (c) Microsoft Corporation. Licensed under the MIT License." },
    logLevel: "warning",
  });
}
