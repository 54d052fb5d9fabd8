import { Ajv2020 } from "ajv/dist/2020.js";
import { expect } from "vitest";
import { openApiDocument } from "../../functions/api/openapi.ts";

// A reply may gain fields without breaking a client, but here a field that the document lacks is a fault.
const document = JSON.parse(JSON.stringify(openApiDocument("0")), (_, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
);
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "spec");

/** Holds a reply's status, content type and body to the OpenAPI document, and gives it back. */
export function checkReply({ method, path }, reply) {
  const { responses } = document.paths[path][method];
  const { content } = responses[reply.status] ?? responses[`${`${reply.status}`[0]}XX`];
  if (content["*/*"]) return reply;
  const { schema } = content[reply.headers.get("content-type").split(";")[0]];
  const validate = schema.$ref ? ajv.getSchema(`spec${schema.$ref}`) : ajv.compile(schema);
  expect(validate(reply.body ?? reply.text), ajv.errorsText(validate.errors)).toBe(true);
  return reply;
}
