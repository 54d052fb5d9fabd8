import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export interface Kernel<Exports> {
  exports: Exports;
  /** A view of one of the kernel's static buffers. It stays valid unless the caller grows the memory. */
  doubles(address: WebAssembly.Global, length: number): Float64Array;
  memory: WebAssembly.Memory;
}

const modules = new Map<string, WebAssembly.Module>();

/** Instantiates the WebAssembly that the build compiles from NAME.kernel.as.ts. */
export function loadKernel<Exports>(name: string, imports?: WebAssembly.Imports): Kernel<Exports> {
  const module =
    modules.get(name) ??
    new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve(`#dist/${name}.wasm`)));
  modules.set(name, module);
  const { exports } = new WebAssembly.Instance(module, imports);
  const memory = exports.memory as WebAssembly.Memory;
  return {
    exports: exports as Exports,
    doubles: (address, length) => new Float64Array(memory.buffer, address.value, length),
    memory,
  };
}
