import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";

// Each layer may import those that it names, and whatever they may.
const LAYERS = {
  "shared/errors.ts": [],
  "shared/numerics": ["shared/errors.ts"],
  "shared/solvers": ["shared/numerics"],
  "shared/market": ["shared/numerics"],
  "shared/models": ["shared/numerics"],
  "shared/pricing": ["shared/models", "shared/market"],
  "shared/surrogate": ["shared/pricing", "shared/solvers"],
  "shared/calibration": ["shared/surrogate"],
  "shared/training": ["shared/calibration"],
  "shared/contract": ["shared/calibration"],
  "shared/storage": ["shared/errors.ts"],
  "shared/service": ["shared/contract", "shared/storage"],
  "shared/jobs": ["shared/service", "shared/training"],
  functions: ["shared/jobs"],
  infra: ["functions"],
  sdk: [],
  cli: ["infra", "sdk"],
};

const reach = (layer) => [layer, ...LAYERS[layer].flatMap(reach)];
const layerOf = (path) => Object.keys(LAYERS).find((layer) => path === layer || path.startsWith(`${layer}/`));
const sources = readdirSync(".")
  .filter((folder) => Object.keys(LAYERS).some((layer) => layer.split("/")[0] === folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".ts"))
  .map((path) => {
    const text = readFileSync(path, "utf8");
    return { path, text, imports: [...text.matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map((m) => m[1]) };
  });

describe("the layout", () => {
  test("every source file is in a layer", () => {
    expect(sources.filter(({ path }) => !layerOf(path)).map(({ path }) => path)).toEqual([]);
  });

  test("imports run one way", () => {
    const wrong = sources.flatMap(({ path, imports }) =>
      imports
        .filter((name) => name.startsWith(".") && !name.endsWith(".json"))
        .map((name) => join(dirname(path), name))
        .filter((target) => !reach(layerOf(path)).includes(layerOf(target)))
        .map((target) => `${path} imports ${target}`),
    );
    expect(wrong).toEqual([]);
  });

  test("shared/ knows nothing of HTTP or Lambda", () => {
    const transport = (name) => /^(hono|@hono\/|aws-lambda|node:https?$)/.test(name);
    const wrong = sources.filter(({ path, imports }) => path.startsWith("shared/") && imports.some(transport));
    expect(wrong.map(({ path }) => path)).toEqual([]);
  });

  test("the mathematics has no zod, network, ambient clock or unseeded randomness", () => {
    const ambient = /from "(zod|@aws-sdk\/.*|node:net)"|Math\.random|Date\.now|new Date\(\)|performance\.now|\bfetch\(/;
    const pure = sources.filter(({ path }) => reach("shared/training").includes(layerOf(path)));
    expect(pure.length).toBeGreaterThan(10);
    expect(pure.filter(({ text }) => ambient.test(text)).map(({ path }) => path)).toEqual([]);
  });
});
