import type { Calibration } from "../../features/calibrations/schemas.ts";
import { density } from "./density.ts";
import { fileReading, leftOut } from "./inputs.ts";
import { localVol } from "./local-vol.ts";
import { marks } from "./marks.ts";
import type { Html } from "./parts.ts";
import { residuals } from "./residuals.ts";
import { renderPage } from "./shell.ts";
import { smiles } from "./smiles.ts";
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

/** `more` are sections made from something other than the calibration. */
export async function renderReport(calibration: Calibration, more: Html[] = []): Promise<string> {
  const { id, underlying, model, asOf, createdAt, solver } = calibration;
  const sections = await Promise.all(SECTIONS.map((section) => section(calibration)));
  return renderPage(`${underlying} ${model} ${asOf}`, [...sections, ...more], [id, createdAt, solver.surrogate]);
}
