import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { html, raw } from "hono/html";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { density } from "./density.ts";
import { fileReading, leftOut } from "./inputs.ts";
import { localVol } from "./local-vol.ts";
import { marks } from "./marks.ts";
import type { Html } from "./parts.ts";
import { residuals } from "./residuals.ts";
import { smiles } from "./smiles.ts";
import { STYLE } from "./style.ts";
import { fitByExpiry, headline, parameters, warnings } from "./summary.ts";
import { termStructure } from "./term-structure.ts";

/** A part of the page, or nothing if it has nothing to say of this calibration. */
type Section = (calibration: Calibration) => Html | undefined | Promise<Html | undefined>;

const SECTIONS: Section[] = [
  headline,
  warnings,
  marks,
  parameters,
  termStructure,
  smiles,
  residuals,
  density,
  localVol,
  fitByExpiry,
  leftOut,
  fileReading,
];

// One chart a task, so that the page answers while the rest are drawn.
const DRAW = `for (const box of document.querySelectorAll(".chart")) setTimeout(() => {
  const chart = echarts.init(box);
  chart.setOption(JSON.parse(box.dataset.option));
  new ResizeObserver(() => box.clientWidth !== chart.getWidth() && chart.resize()).observe(box);
});`;

/** A file that the build puts in dist/. */
export function readAsset(name: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(`#dist/${name}`), "utf8");
}

/** The Content-Security-Policy source that allows one inline script. */
export function scriptHash(script: string): string {
  return `'sha256-${createHash("sha256").update(script).digest("base64")}'`;
}

let program: { script: string; policy: string } | undefined;

/** One page that needs no other file. `more` are sections made from something other than the calibration. */
export async function renderReport(calibration: Calibration, more: Html[] = []): Promise<string> {
  if (!program) {
    const script = `${readAsset("echarts.min.js").replaceAll("\r", "")}\n${DRAW}`;
    const policy = `default-src 'none'; script-src ${scriptHash(script)}; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
    program = { script, policy };
  }
  const { id, underlying, model, asOf, createdAt, solver } = calibration;
  const page = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${program.policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${underlying} ${model} ${asOf} · Smilefit</title>
<style>${raw(STYLE)}</style>
</head>
<body>
${await Promise.all(SECTIONS.map((section) => section(calibration)))}
${more}
<footer>${["Smilefit", id, createdAt, solver.surrogate].filter(Boolean).join(" · ")}</footer>
<script>${raw(program.script)}</script>
</body>
</html>`;
  return page.toString();
}
