import { readFileSync, writeFileSync } from "node:fs";
import { stringify } from "yaml";
import { openApiDocument } from "../functions/api/openapi.ts";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const yaml = stringify(openApiDocument(version), { aliasDuplicateObjects: false, lineWidth: 120 });
writeFileSync("openapi.yaml", `# Generated from the zod schemas by \`npm run openapi\`.\n${yaml}`);
