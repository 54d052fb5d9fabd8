// Generates sdk/generated from openapi.yaml.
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
