// Generates sdk/generated from openapi.yaml.
import { readFileSync, writeFileSync } from "node:fs";
import { createClient } from "@hey-api/openapi-ts";

await createClient({
  input: "./openapi.yaml",
  output: { path: "sdk/generated", module: { extension: ".ts" } },
  logs: { level: "silent", file: false },
  plugins: [
    "@hey-api/typescript",
    { name: "@hey-api/client-fetch", throwOnError: true, baseUrl: false },
    { name: "@hey-api/sdk", responseStyle: "data", operations: { strategy: "single", containerName: "Operations" } },
  ],
});

// The generator's template carries a note from its authors to themselves.
const client = "sdk/generated/client/client.gen.ts";
writeFileSync(client, readFileSync(client, "utf8").replaceAll(/^ *\/\/ TODO.*\n/gm, ""));
