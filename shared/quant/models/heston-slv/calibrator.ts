import { Box } from "../../calibration/box.ts";
import type { Fit, FitSettings, Tools } from "../../calibration/calibrator.ts";
import { parameterWarnings } from "../../calibration/uncertainty.ts";
import type { Surface } from "../../market/surface.ts";
import heston from "../heston/model.ts";
import { calibrateLocalVol } from "../local-vol/calibrator.ts";
import { VOLS } from "../local-vol/parameters.ts";
import type { Values } from "../parameters.ts";
import { leverageError, leverageWarnings } from "./leverage-error.ts";
import { hestonSlv, type SlvParameters } from "./parameters.ts";

/** The settings that name one of these parameters. */
function settingsOf(settings: FitSettings, names: readonly string[]): FitSettings {
  const among = <Value>(byName?: Values<string, Value>): Values<string, Value> | undefined =>
    byName && Object.fromEntries(Object.entries(byName).filter(([name]) => names.includes(name)));
  return { ...settings, fixed: among(settings.fixed), bounds: among(settings.bounds) };
}

/** The surface and Heston are each fitted to the quotes, and the leverage follows from the two. */
export async function calibrateSlv(surface: Surface, settings: FitSettings, tools: Tools): Promise<Fit> {
  const table = { ...hestonSlv.parameters, vols: VOLS };
  const { ranges } = new Box(table, settings);
  const mixing = ranges[Object.keys(table).indexOf("mixing")];
  const local = calibrateLocalVol(surface, settingsOf(settings, ["vols"]));
  const random = await heston.calibrator.calibrate(
    surface,
    settingsOf(settings, Object.keys(heston.parameters)),
    tools,
  );
  const parameters = { ...random.parameters, mixing: mixing.max, ...local.parameters } as SlvParameters;
  const { kappa, theta, sigma } = parameters;
  const error = leverageError(parameters);
  return {
    ...local,
    parameters,
    standardErrors: { ...random.standardErrors, mixing: 0, ...local.standardErrors },
    indicators: {
      ...local.indicators,
      fellerMargin: 2 * kappa * theta - (mixing.max * sigma) ** 2,
      leverageError: error,
    },
    solver: { ...random.solver, ...local.solver, iterations: local.solver.iterations + random.solver.iterations },
    warnings: [
      ...local.warnings,
      ...random.warnings,
      ...leverageWarnings(error),
      ...parameterWarnings({ onBound: [], unidentified: mixing.min < mixing.max ? ["mixing"] : [] }),
    ],
  };
}
