import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";

const ENTRY_SUFFIX = ".kernel.as.ts";

async function compile(entry: string, output: string): Promise<void> {
  const { default: asc } = await import("assemblyscript/asc");
  const flags = [
    "-O3",
    "--enable",
    "simd",
    "--runtime",
    "stub",
    "--noAssert",
    "--runPasses",
    "optimize-added-constants-propagate,simplify-locals,vacuum",
    "--use",
    "abort=",
    "--debug",
  ];
  const { error } = await asc.main([entry, "--outFile", output, ...flags], {
    stderr: process.stderr,
    // A decorator on a function is not TypeScript, so the sources carry it in a comment that the linter can parse.
    readFile: (name, folder) => {
      const path = join(folder, name);
      return existsSync(path) ? readFileSync(path, "utf8").replaceAll("/* @inline */", "@inline") : null;
    },
  });
  if (error) throw error;
}

/** A source file and all that it imports. */
function sourcesOf(path: string): string[] {
  const imports = [...readFileSync(path, "utf8").matchAll(/from "(\.[^"]+)"/g)];
  return [path, ...imports.flatMap(([, name]) => sourcesOf(join(path, "..", `${name}.ts`)))];
}

/** Compiles each shared/…/NAME.kernel.as.ts whose sources have changed to dist/NAME.wasm. */
export async function buildKernels(): Promise<void> {
  mkdirSync("dist", { recursive: true });
  for (const name of readdirSync("shared", { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(ENTRY_SUFFIX)) continue;
    const entry = join("shared", name);
    const output = join("dist", `${basename(name, ENTRY_SUFFIX)}.wasm`);
    const builtAt = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const sources = [...sourcesOf(entry), import.meta.filename];
    if (sources.some((source) => statSync(source).mtimeMs > builtAt)) await compile(entry, output);
  }
}
