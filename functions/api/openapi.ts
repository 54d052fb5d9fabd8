import { OpenAPIRegistry, OpenApiGeneratorV31 } from "@asteasolutions/zod-to-openapi";
import { ProblemSchema } from "../../shared/platform/requests/schemas.ts";
import { ROUTES } from "./routes/index.ts";

const TAGS: Record<string, string> = {
  Calibrations: "Model parameters from a market, in about a millisecond.",
  Prices: "European prices and Greeks.",
  Jobs: "Work that is fanned out over workers, and read back later.",
  Nightly: "Stored markets, the underlyings that are calibrated each night, and their history.",
  Datasets: "A desk's own tables, stored by column for discoveries.",
  Discoveries: "What evolution found in a dataset, and its predictions on others.",
  Surrogates: "The networks that start the fast path, and their versions.",
  Service: "What the service offers, and whether it is ready.",
};

const problem = (
  description: string,
): { description: string; content: Record<string, { schema: typeof ProblemSchema }> } => ({
  description,
  content: { "application/problem+json": { schema: ProblemSchema } },
});

/** The OpenAPI document, from the routes and their schemas. */
export function openApiDocument(version: string): object {
  const problems = {
    "4XX": problem("The request is at fault; `detail` says what to change."),
    "5XX": problem("The service failed."),
  };
  const definitions = ROUTES.map(({ spec, access }) => ({
    type: "route" as const,
    route: {
      ...spec,
      description: access === "admin" ? `${spec.description} It needs an admin key.` : spec.description,
      security: access === "public" ? [] : [{ apiKey: [] }],
      responses: { ...spec.responses, ...problems },
    },
  }));
  const registry = new OpenAPIRegistry();
  registry.registerComponent("securitySchemes", "apiKey", {
    type: "http",
    scheme: "bearer",
    description: "A key from `smilefit keys create`. A server on loopback that has no keys needs none.",
  });
  return new OpenApiGeneratorV31([...registry.definitions, ...definitions]).generateDocument({
    openapi: "3.1.0",
    info: {
      title: "Smilefit",
      version,
      description:
        "Calibration of option-pricing models. Vols and rates are decimals (0.2 is 20%), rates are continuous, and dates count ACT/365F from `asOf`. An unknown field in a request is an error.",
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: "/", description: "The server that serves this document." }],
    tags: [...new Set(ROUTES.flatMap(({ spec }) => spec.tags))].map((name) => ({ name, description: TAGS[name] })),
  });
}
