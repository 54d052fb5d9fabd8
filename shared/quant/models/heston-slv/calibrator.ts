import { mean, rounded } from "../../../core/numerics/statistics.ts";
import type { Warning } from "../../../warnings/catalogue.ts";
import { Box } from "../../calibration/box.ts";
import type { Fit, FitSettings, Tools } from "../../calibration/calibrator.ts";
import { parameterWarnings } from "../../calibration/uncertainty.ts";
import { impliedTotalVol } from "../../market/black.ts";
import type { Surface } from "../../market/surface.ts";
import { varianceAtMoney } from "../../pricers/local-volatility.ts";
import heston from "../heston/model.ts";
import { calibrateLocalVol } from "../local-vol/calibrator.ts";
import { VOLS } from "../local-vol/parameters.ts";
import { valueByDupire } from "../local-vol/prices.ts";
import { localVolatilityOf } from "../local-vol/spline.ts";
import type { Values } from "../parameters.ts";
import { mixedVariance } from "./dynamics.ts";
import { leverageFor } from "./leverage.ts";
import { hestonSlv, type SlvParameters } from "./parameters.ts";

/** In deviations from the money, at each expiry. */
const CHECKED_STRIKES = [-1.5, 0, 1];
const NOTABLE_ERROR = 0.005;

/** The settings that name one of these parameters. */
function settingsOf(settings: FitSettings, names: readonly string[]): FitSettings {
  const among = <Value>(byName?: Values<string, Value>): Values<string, Value> | undefined =>
    byName && Object.fromEntries(Object.entries(byName).filter(([name]) => names.includes(name)));
  return { ...settings, fixed: among(settings.fixed), bounds: among(settings.bounds) };
}

/** Works out the leverage, and the root mean square by which its own grid misses the surface's vols, relative to them. */
function leverageError(parameters: SlvParameters): number {
  const random = mixedVariance(parameters);
  if (!random) return 0;
  const surface = localVolatilityOf(parameters);
  const [leverage, variance] = [leverageFor(surface, random), varianceAtMoney(surface)];
  const options = surface.times.flatMap((years) =>
    CHECKED_STRIKES.map((deviations) => leverage.price(years, deviations * Math.sqrt(variance(years)))),
  );
  const count = CHECKED_STRIKES.length;
  const slices = surface.times.map((years, i) => ({ years, forward: 1, start: i * count, end: (i + 1) * count }));
  const exact = valueByDupire(parameters.localVols, { slices, logMoneyness: Float64Array.from(options, ({ k }) => k) });
  const squares = options.flatMap(({ k, price }, i) => {
    const totalVol = impliedTotalVol(k, exact[i].price);
    return totalVol > 0 ? ((impliedTotalVol(k, price) || 0) / totalVol - 1) ** 2 : [];
  });
  return squares.length > 0 ? Math.sqrt(mean(squares)) : 0;
}

function leverageWarnings(error: number): Warning[] {
  const message = `The leverage function gives back the surface's vols only within ${rounded(100 * error, 2)}% of themselves, and simulated and American prices share that error. A lower mixing, or bounds on sigma and rho, will reduce it`;
  return error > NOTABLE_ERROR ? [{ code: "imprecise-leverage", message }] : [];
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
