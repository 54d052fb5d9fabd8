import { readdirSync, readFileSync } from "node:fs";

export const pages = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
export const textOf = (page) => readFileSync(page, "utf8");
