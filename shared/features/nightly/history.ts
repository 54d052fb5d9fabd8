import { checkBudget } from "../../core/numerics/budget.ts";
import { DAY_MS, dateOf, instantOf } from "../../core/tables/iso-dates.ts";
import { InputError } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import type { Services } from "../../platform/services.ts";
import { listPage } from "../../platform/storage/documents.ts";
import type { Tools } from "../../quant/calibration/calibrator.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { getSummary, listCalibrations } from "../calibrations/store.ts";
import { type MarksRequest, marksOf } from "../marks/marks.ts";
import type { HistoryPoint, HistoryQuery } from "./history-schemas.ts";
import { firstReadable, isOfSeries, NIGHT, type Night, nightsFolder, pointOf, volKindOf } from "./nights.ts";

/** No market can be seen before its date. A day's grace covers every time zone. */
const isWhatIf = ({ whatIf, asOf, createdAt }: Calibration): boolean =>
  whatIf || instantOf(dateOf(asOf)) > instantOf(createdAt) + DAY_MS;

export async function storedPoint(calibration: Calibration, tools: Tools): Promise<HistoryPoint> {
  const { fixed, bounds, range, weighting, matchAtTheMoney, pieceEnds } = calibration;
  const settings = { fixed, bounds, range, weighting, matchAtTheMoney, pieceEnds };
  const warnings = calibration.warnings.map(({ code }) => code);
  return { ...(await pointOf(calibration, tools)), warnings, settings, whatIf: isWhatIf(calibration) || undefined };
}

/** A night that 0.1.0 stored does not say what its vols are, but its calibration does. */
async function nightPoint({ store }: Services, { point, warnings }: Night): Promise<HistoryPoint> {
  const calibration = point.volType ? undefined : await firstReadable(store, [point.id], []);
  return { ...point, ...(calibration && volKindOf(calibration)), warnings };
}

/** One day that lacks a forward or a rate does not end the history. */
async function withMarks(
  point: HistoryPoint,
  calibration: Calibration,
  query: HistoryQuery,
  tools: Tools,
): Promise<HistoryPoint> {
  try {
    const { data, warnings, deltaType, forwardDeltaAfter, atmType, butterfly } = await marksOf(
      calibration,
      query,
      tools,
    );
    const markConventions = { deltaType, forwardDeltaAfter, atmType, butterfly };
    return { ...point, marks: data, markConventions, markWarnings: warnings.map(({ code }) => code) };
  } catch (error) {
    if (error instanceof InputError && error.code !== "invalid-request")
      return { ...point, marks: [], markWarnings: [error.code] };
    throw error;
  }
}

/** A page ends once it holds so many rows of parameters: about 4 MB, which Lambda can carry. */
const MAX_HISTORY_ROWS = 20_000;
/** Calibrations read at once. It bounds what is read beyond the end of a page. */
const BATCH = 100;

/** Each tenor of each calibration takes a hundred prices or so, and a page must stay within a request's budget. */
const MAX_MARKED_TENORS = 500;

async function readBatch(services: Services, query: HistoryQuery): Promise<Page<HistoryPoint>> {
  const { store } = services;
  if (query.source === "all") {
    const page = await listCalibrations(store, query);
    const data: HistoryPoint[] = [];
    for (const calibration of page.data) {
      if (query.tenor && calibration.tenor !== query.tenor) continue;
      const point = await storedPoint(calibration, services);
      data.push(query.tenors ? await withMarks(point, calibration, query, services) : point);
    }
    return { ...page, data };
  }
  const folder = nightsFolder(query.underlying, query.model);
  const isOwn = isOfSeries(query);
  return listPage(store, folder, query, async (id) => {
    if (query.tenor && !isOwn(id)) return undefined;
    const night = await NIGHT.read(store, folder + id);
    const point = night && (await nightPoint(services, night));
    return point && query.tenors ? withMarks(point, await getSummary(store, id), query, services) : point;
  });
}

/** A list of this many numbers within a row takes as much room as a row. */
const NUMBERS_A_ROW = 20;

function rowsOf({ parameters }: HistoryPoint): number {
  const rows: object[] = Object.values(parameters).find(Array.isArray) ?? [{}];
  const listed = rows.reduce((sum, row) => sum + (Object.values(row).find(Array.isArray)?.length ?? 0), 0);
  return rows.length + listed / NUMBERS_A_ROW;
}

/** Newest first. It reads nothing of any other underlying or model. Both sources take an id as their cursor. */
export async function readHistory(
  services: Services,
  query: HistoryQuery & Pick<MarksRequest, "omitsVarianceSwaps">,
  maxRows = MAX_HISTORY_ROWS,
): Promise<Page<HistoryPoint>> {
  const { tenors, deltas, moneyness, deltaType, atmType } = query;
  if (!tenors && (deltas ?? moneyness ?? deltaType ?? atmType))
    throw new InputError("invalid-request", "Marks need tenors: add them, such as tenors=1M,3M", "/tenors");
  const limit = tenors ? Math.min(query.limit, Math.ceil(MAX_MARKED_TENORS / tenors.length)) : query.limit;
  const page: Page<HistoryPoint> = { data: [], nextCursor: query.cursor };
  for (let rows = 0; page.data.length < limit; ) {
    checkBudget();
    // Most of a batch may be of other tenors.
    const size = query.tenor ? BATCH : Math.min(limit - page.data.length, BATCH);
    const batch = await readBatch(services, { ...query, limit: size, cursor: page.nextCursor });
    if (batch.warnings) page.warnings = [...(page.warnings ?? []), ...batch.warnings];
    for (const point of batch.data) {
      rows += rowsOf(point);
      const isFull = page.data.length === limit || (rows > maxRows && page.data.length > 0);
      if (isFull) return { ...page, nextCursor: page.data.at(-1)?.id };
      page.data.push(point);
    }
    page.nextCursor = batch.nextCursor;
    if (!page.nextCursor) break;
  }
  return page;
}
