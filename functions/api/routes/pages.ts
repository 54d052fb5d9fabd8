import * as z from "zod";
import { CalibrationIdSchema } from "../../../shared/features/calibrations/request-schemas.ts";
import { getCalibration } from "../../../shared/features/calibrations/store.ts";
import { DiscoveryIdSchema } from "../../../shared/features/discoveries/request-schemas.ts";
import { renderDiscoveryReport } from "../../../shared/views/discovery/page.ts";
import { history } from "../../../shared/views/report/history.ts";
import { renderReport } from "../../../shared/views/report/page.ts";
import { sensitivity } from "../../../shared/views/report/sensitivity.ts";
import { readAsset, scriptHash } from "../../../shared/views/report/shell.ts";
import { type Route, route } from "../route.ts";

const ASSET_TYPES = new Map([
  ["swagger-ui-bundle.js", "text/javascript"],
  ["swagger-ui.css", "text/css"],
  ["openapi.json", "application/json"],
]);

// Addresses are relative, so that the page also works under a stage prefix, and it calls the server that it came from.
const START = `fetch("docs/openapi.json").then((reply) => reply.json()).then((spec) => SwaggerUIBundle({
  spec: { ...spec, servers: [{ url: new URL(".", location).href.slice(0, -1) }] },
  dom_id: "#docs",
  tryItOutEnabled: true,
  validatorUrl: null,
}));`;

const DOCS_PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Smilefit API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
</head>
<body><div id="docs"></div><script src="docs/swagger-ui-bundle.js"></script><script>${START}</script></body>
</html>`;

const DOCS_POLICY = `default-src 'self'; script-src 'self' ${scriptHash(START)}; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'`;
const NO_SNIFFING = { "x-content-type-options": "nosniff" };

function textReply(description: string, type: string): Route["spec"]["responses"] {
  return { 200: { description, content: { [type]: { schema: z.string() } } } };
}

export const pageRoutes: Route[] = [
  route({
    method: "get",
    path: "/v1/calibrations/{id}/report",
    operationId: "getCalibrationReport",
    summary: "See a calibration as a page",
    description:
      "Smiles against bid and ask, residuals, the term structure, parameters, warnings and what was left out.",
    tags: ["Calibrations"],
    params: z.object({ id: CalibrationIdSchema }),
    responses: textReply("One HTML page that needs no other file.", "text/html"),
    async handle({ params }, services, context) {
      const calibration = await getCalibration(services.store, params.id);
      const more = await Promise.all([history(calibration, services), sensitivity(calibration, services)]);
      return context.html(await renderReport(calibration, more), 200, NO_SNIFFING);
    },
  }),
  route({
    method: "get",
    path: "/v1/discoveries/{id}/report",
    operationId: "getDiscoveryReport",
    summary: "See a discovery as a page",
    description:
      "The front, the inputs that matter, and the fit, equity, forecast or hedge with the sealed rows marked.",
    tags: ["Discoveries"],
    params: z.object({ id: DiscoveryIdSchema }),
    responses: textReply("One HTML page that needs no other file.", "text/html"),
    handle: async ({ params }, services, context) =>
      context.html(await renderDiscoveryReport(services, params.id), 200, NO_SNIFFING),
  }),
  route({
    method: "get",
    path: "/docs",
    operationId: "getDocs",
    summary: "Read and try this API in a browser",
    description: "The service itself serves all that the page loads.",
    tags: ["Service"],
    responses: textReply("The interactive reference.", "text/html"),
    access: "public",
    handle: (_request, _services, context) =>
      context.html(DOCS_PAGE, 200, { ...NO_SNIFFING, "content-security-policy": DOCS_POLICY }),
  }),
  route({
    method: "get",
    path: "/docs/{file}",
    operationId: "getDocsFile",
    summary: "Read a file of the interactive reference",
    description: "`openapi.json` is this specification.",
    tags: ["Service"],
    params: z.object({ file: z.enum([...ASSET_TYPES.keys()]).meta({ description: "The file's name." }) }),
    responses: textReply("The file.", "*/*"),
    access: "public",
    handle({ params: { file } }, _services, context) {
      const type = ASSET_TYPES.get(file);
      return context.body(readAsset(file), 200, { ...NO_SNIFFING, "content-type": `${type}; charset=utf-8` });
    },
  }),
];
