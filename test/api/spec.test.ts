import { createConfig, lintFromString } from "@redocly/openapi-core";
import { expect, test } from "vitest";
import { openApiDocument } from "../../functions/api/openapi.ts";

const document = openApiDocument("0.0.0");

test("the document passes Redocly's recommended rules, with no warning", async () => {
  const config = await createConfig({ extends: ["recommended"] });
  const problems = await lintFromString({ source: JSON.stringify(document), config });
  expect(problems.map(({ message, location }) => `${location[0].pointer}: ${message}`)).toEqual([]);
});

test("it has no tuple, and no union of unnamed objects, which generators trip on", () => {
  const faults = [];
  JSON.stringify(document, (name, value) => {
    const isUnnamed = /^(anyOf|oneOf)$/.test(name) && value.some(({ properties }) => properties);
    if (name === "prefixItems" || isUnnamed) faults.push(value);
    return value;
  });
  expect(faults).toEqual([]);
});
