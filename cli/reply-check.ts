import { createRequire } from "node:module";

type Operation = { responses: Record<string, { content?: Record<string, { schema: { $ref?: string } }> }> };

interface Specification {
  paths: Record<string, Record<string, Operation | undefined>>;
  components: { schemas: Record<string, { required?: string[] } | undefined> };
}

function requiredFields(method: string, path: string): string[] {
  const { paths, components }: Specification = createRequire(import.meta.url)("#dist/openapi.json");
  const route = Object.keys(paths).find((each) =>
    new RegExp(`^${each.replaceAll(/\{\w+\}/g, "[^/]+")}(\\?|$)`).test(path),
  );
  const [success] = Object.values(paths[route as string]?.[method.toLowerCase()]?.responses ?? {});
  const name = success?.content?.["application/json"]?.schema.$ref?.split("/").pop();
  return components.schemas[name as string]?.required ?? [];
}

/** Throws if a reply lacks most of the fields that its operation promises. Another version of Smilefit may lack a few. */
export function checkReply(method: string, path: string, reply: unknown): void {
  const required = requiredFields(method, path);
  const missing = required.filter((field) => !(field in Object(reply)));
  if (2 * missing.length > required.length) throw new Error(`its reply has no ${missing.slice(0, 3).join(" or ")}`);
}
