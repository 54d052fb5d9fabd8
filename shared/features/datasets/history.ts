// An underlying's calibrations as a dataset: one row for each time at which it was calibrated.
import * as z from "zod";
import { groupBy } from "../../core/numerics/lists.ts";
import { dateOf } from "../../core/tables/iso-dates.ts";
import { writeCsv } from "../../core/tables/write-csv.ts";
import { InputError, listed } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { readTenor } from "../../quant/market/tenors.ts";
import { MODELS } from "../../quant/models/registry.ts";
import { WARNINGS, type Warning, type WarningCode } from "../../warnings/catalogue.ts";
import { type Series, seriesOf } from "../nightly/followed.ts";
import { readHistory } from "../nightly/history.ts";
import { type HistoryPoint, HistoryQuerySchema } from "../nightly/history-schemas.ts";
import { historyLine, LINE_RULE, warningCodesOf } from "../nightly/line.ts";
import { nightId } from "../nightly/nights.ts";
import type { Dataset } from "./schemas.ts";
import { createDataset } from "./upload.ts";

/** Twenty years of nights. Each calibration is a read from the store, and all must end within one request. */
const MAX_CALIBRATIONS = 5000;
const PAGE = 500;
/** Every tenor is priced on every day, and that too must end within one request. */
const MAX_TENORS = 10;
const MARKED_DELTA = 0.25;

const TenorSchema = z.string().max(40).refine(readTenor, "Give a tenor, such as 3M");

const { underlying, model, tenor, source } = HistoryQuerySchema.shape;
export const HistoryDatasetSchema = z
  .strictObject({
    underlying,
    model,
    tenor,
    source,
    tenors: z
      .array(TenorSchema)
      .min(1)
      .max(MAX_TENORS)
      .optional()
      .meta({ description: "Adds the forward, the vol at the money and the 25-delta marks at each of these tenors." }),
  })
  .meta({ id: "HistoryDatasetRequest" });
type Request = z.output<typeof HistoryDatasetSchema>;

/** Newest first. */
async function readPoints(services: Services, request: Request, warnings: Warning[]): Promise<HistoryPoint[]> {
  const query = { ...request, deltas: request.tenors && [MARKED_DELTA], omitsVarianceSwaps: true, limit: PAGE };
  const points: HistoryPoint[] = [];
  let cursor: string | undefined;
  do {
    const page = await readHistory(services, { ...query, cursor });
    points.push(...page.data);
    warnings.push(...(page.warnings ?? []));
    cursor = page.nextCursor;
  } while (cursor && points.length < MAX_CALIBRATIONS);
  if (cursor)
    warnings.push({ code: "rows-left-out", message: `Only the latest ${MAX_CALIBRATIONS} calibrations were read` });
  return points;
}

function markSeries(tenor: string): Omit<Series, "scale">[] {
  const rowOf = ({ marks }: HistoryPoint) => marks?.find(({ years }) => years === readTenor(tenor));
  return [
    { name: `forward${tenor}`, valueAt: (point) => rowOf(point)?.forward ?? NaN },
    { name: `atmVol${tenor}`, valueAt: (point) => rowOf(point)?.atmVol ?? NaN },
    { name: `riskReversal${tenor}`, valueAt: (point) => rowOf(point)?.byDelta[0].riskReversal ?? NaN },
    { name: `butterfly${tenor}`, valueAt: (point) => rowOf(point)?.byDelta[0].butterfly ?? NaN },
  ];
}

/** One column cannot hold vols of two kinds: a step between them would pass for a move of the market. */
function refuseMixedVols(name: string, line: readonly HistoryPoint[]): void {
  const kinds = groupBy(
    line.filter(({ volType }) => volType),
    ({ volType, shift }) => `${volType} vols${shift ? ` shifted by ${shift}` : ""}`,
  );
  if (kinds.size < 2) return;
  const firsts = [...kinds].map(([kind, [{ asOf }]]) => `${kind} (first on ${asOf})`);
  const advice = "calibrate every day in one kind, and delete the other calibrations";
  throw new InputError("invalid-request", `The history of ${name} mixes ${listed(firsts)}: ${advice}`);
}

const isWarningCode = (code: string): code is WarningCode => code in WARNINGS;

/** One for each code of the days' calibrations and marks. `line` is oldest first. */
function dayWarnings(line: readonly HistoryPoint[]): Warning[] {
  const found = line.flatMap((point) => warningCodesOf(point).map((code) => ({ code, date: dateOf(point.asOf) })));
  const datesIn = (some: typeof found): number => new Set(some.map(({ date }) => date)).size;
  const days = new Set(line.map(({ asOf }) => dateOf(asOf))).size;
  return [...groupBy(found, ({ code }) => code)].map(([code, some]) => {
    const when = `On ${datesIn(some)} of ${days} days, first on ${some[0].date}`;
    // Any other code is that of the error with which a day's marks were refused.
    return isWarningCode(code)
      ? { code, message: `${when}. ${WARNINGS[code]}` }
      : { code: "marks-absent", message: `${when}. The marks were refused as ${code}, and are gaps.` };
  });
}

export async function createHistoryDataset(services: Services, request: Request): Promise<Dataset> {
  const name = [request.underlying, request.tenor, request.model].filter(Boolean).join(" ");
  const warnings: Warning[] = [];
  const points = await readPoints(services, request, warnings);
  if (points.length === 0) throw new InputError("not-found", `No calibration of ${name} is stored`);
  if (points.some((point) => point.tenor !== points[0].tenor))
    throw new InputError("invalid-request", `The history of ${name} has several swap tenors: give tenor`, "/tenor");

  const nights = points.filter(({ id, asOf, tenor }) => id === nightId({ ...request, tenor }, asOf));
  const line = historyLine(points, nights);
  refuseMixedVols(name, line);
  warnings.push(...dayWarnings(line));
  if (line.length < points.length) {
    const message = `What-ifs and refits (${points.length - line.length}) were left out. The rows are ${LINE_RULE}`;
    warnings.push({ code: "rows-left-out", message });
  }
  const series = [...seriesOf(MODELS[request.model]), ...[...new Set(request.tenors)].flatMap(markSeries)];
  const text = writeCsv(
    ["asOf", ...series.map((each) => each.name.replace(/\.([a-z])/, (_, letter) => letter.toUpperCase()))],
    line.map((point) => [point.asOf, ...series.map(({ valueAt }) => valueAt(point))]),
  );
  return createDataset(services, text, { name }, warnings);
}
