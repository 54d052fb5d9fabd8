import { cpSync } from "node:fs";
import { join } from "node:path";

export const LAMBDA_PLATFORM = "linux/x64";

/**
 * Copies ONNX Runtime into `folder`/node_modules, with the binaries of these platforms only. Its install script, which
 * downloads CUDA, stays behind.
 */
export function copyOnnxRuntime(folder: string, platforms: string[]): void {
  const parts = [
    ...["package.json", "dist", ...platforms.map((platform) => `bin/napi-v6/${platform}`)].map(
      (part) => `onnxruntime-node/${part}`,
    ),
    ...["package.json", "dist/cjs"].map((part) => `onnxruntime-common/${part}`),
  ];
  const filter = (path: string): boolean => !/\.(map|ts)$|libonnxruntime_providers_/.test(path);
  for (const part of parts) {
    cpSync(join("node_modules", part), join(folder, "node_modules", part), { recursive: true, filter });
  }
}
