// Every table of a calibration, each made only if it is asked for.
import type { DataTable } from "../../core/tables/data-table.ts";
import { namedTables, noSuchTable, warningsTable } from "../../core/tables/named-tables.ts";
import { InputError } from "../../errors.ts";
import type { Calibration } from "../../features/calibrations/schemas.ts";
import { fittedSurface } from "../../features/marks/fitted-surface.ts";
import { marksOf } from "../../features/marks/marks.ts";
import { quoteMarksOf } from "../../features/marks/quotes.ts";
import type { Tools } from "../../quant/calibration/calibrator.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { comparisonTable, expiryTable, parameterTable, sliceTables } from "./calibration.ts";
import { localVolGrid, volGrid } from "./grids.ts";
import { marksTable } from "./marks.ts";
import { excludedTable, quotesTable } from "./quotes.ts";

export interface CalibrationTables {
  tables: DataTable[];
  /** The calibration's, and those of these tables. */
  warnings: Warning[];
}

/** The one that is named, or else all. Among all, one that cannot be made gives way to a warning that says why. */
export async function calibrationTables(
  calibration: Calibration,
  tools: Tools,
  only?: string,
): Promise<CalibrationTables> {
  const warnings = new Map(calibration.warnings.map((each) => [each.message, each]));
  const heeded = <Reply extends Pick<Calibration, "warnings">>(reply: Reply): Reply => {
    for (const each of reply.warnings) warnings.set(each.message, each);
    return reply;
  };
  const makers = new Map<string, () => DataTable | Promise<DataTable>>([
    ["summary", () => comparisonTable([calibration])],
    ["marks", async () => marksTable(heeded(await marksOf(calibration, {}, tools)))],
    ["grid", async () => volGrid(calibration, await fittedSurface(calibration, tools))],
    ["localVol", async () => localVolGrid(calibration, await fittedSurface(calibration, tools))],
    ["expiries", () => expiryTable(calibration)],
    ["quotes", () => quotesTable(heeded(quoteMarksOf(calibration, {})))],
    ["excluded", () => excludedTable(calibration)],
    ...[parameterTable(calibration), ...sliceTables(calibration)].map((table) => [table.name, () => table] as const),
    ["warnings", () => warningsTable([...warnings.values()])],
  ]);
  if (only !== undefined && !makers.has(only)) throw noSuchTable([...makers.keys()]);
  const tables: DataTable[] = [];
  for (const [name, make] of makers) {
    // Making the others is what finds their warnings.
    if (name !== (only ?? name) && only !== "warnings") continue;
    try {
      tables.push(await make());
    } catch (error) {
      if (!(error instanceof InputError) || name === only) throw error;
      warnings.set(name, { code: "marks-absent", message: `There is no table ${name}: ${error.message}` });
    }
  }
  return { tables: namedTables(tables, only), warnings: [...warnings.values()] };
}
