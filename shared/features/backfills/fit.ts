// Fits a stretch of one history. A day depends only on its market and on the day before it in the store, so a task that
// is cut off, repeated or ended early leaves the same history.
import { groupBy } from "../../core/numerics/lists.ts";
import { DAY_MS, dateOf, instantOf } from "../../core/tables/iso-dates.ts";
import { InputError } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { digest, fingerprintOf } from "../../platform/storage/documents.ts";
import type { Fit } from "../../quant/calibration/calibrator.ts";
import { type Market, UNNAMED } from "../../quant/market/market.ts";
import { type Prepared, prepareCalibration } from "../calibrations/calibrate.ts";
import type { CalibrationRequest } from "../calibrations/request-schemas.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { supersedes } from "../nightly/latest.ts";
import {
  firstReadable,
  heldNight,
  type Night,
  nightId,
  nightOf,
  nightRow,
  nightsBefore,
  refuseOneNight,
  type Series,
} from "../nightly/nights.ts";
import { historyOf, superseded } from "./lanes.ts";
import { type Day, skipped } from "./markets.ts";
import type { Backfill, Settings } from "./schemas.ts";

/** Days whose writes may be under way while the next is fitted. It hides the latency of S3, or of a disk. */
const WRITES_AT_ONCE = 16;
/** A night whose calibration is damaged gives way to the one before it. */
const MOST_TRIED_AS_PREVIOUS = 30;

type Previous = Pick<Calibration, "id" | "parameters">;

export interface Turn {
  settings: Settings;
  services: Services;
  marketOf(day: Day): Promise<Market>;
  /** Whether there is time for another day. */
  goesOn(): boolean;
}

/** Where a day stood in its file is left out, so that a longer file, or another order of days, finds it unchanged. */
function fingerprintOfDay({ quotes = [], source: _, ...facts }: Market, settings: Settings): string {
  return fingerprintOf([facts, settings, digest(JSON.stringify(quotes.map((quote) => ({ ...quote, line: 0 }))))]);
}

function checkReplaceable({ point }: Night, { underlying }: Series): void {
  if (point.path === "global")
    throw new InputError("conflict", `The nightly run has calibrated this date. To replace that, delete ${point.id}`);
  if (underlying === UNNAMED) {
    const message = `The file names no underlying, and ${UNNAMED} has another calibration of this date: give underlying, or delete ${point.id}`;
    throw new InputError("conflict", message);
  }
}

/** The ids of the nights that a history already has among these days, and of a few before them, oldest first. */
async function storedNights({ store }: Services, series: Series, days: readonly Day[]): Promise<string[]> {
  const first = nightId(series, days[0].asOf);
  const dayAfter = new Date(instantOf(dateOf(days[days.length - 1].asOf)) + DAY_MS).toISOString();
  const ids: string[] = [];
  let earlier = 0;
  for await (const id of nightsBefore(store, series, dayAfter)) {
    ids.push(id);
    if (id > first && ++earlier === MOST_TRIED_AS_PREVIOUS) break;
  }
  return ids.reverse();
}

async function fitQuickly({ model, market, settings }: Prepared, services: Services): Promise<Fit> {
  return model.calibrator.calibrate(market.surface, settings, services);
}

class Fitter {
  readonly outcome: Required<Backfill> = { calibrations: [], skipped: [], warnings: [] };
  private readonly turn: Turn;
  private readonly writing: Promise<void>[] = [];

  constructor(turn: Turn) {
    this.turn = turn;
  }

  /** Gives the number of days that there was time for. */
  async fitHistory(days: readonly Day[]): Promise<number> {
    const { settings, services, marketOf, goesOn } = this.turn;
    const series = { underlying: days[0].underlying, model: settings.model, tenor: days[0].tenor };
    const stored = await storedNights(services, series, days);
    let previous: Previous | undefined;
    for (const [done, day] of days.entries()) {
      const id = nightId(series, day.asOf);
      // Ids fall as time passes.
      const since: string[] = [];
      while (stored[0] > id) since.unshift(stored.shift() as string);
      previous = (await firstReadable(services.store, since, this.outcome.warnings)) ?? previous;
      const market = await marketOf(day);
      try {
        previous = await this.fitDay(series, id, market, previous, stored[0] === id);
        if (stored[0] === id) stored.shift();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.outcome.skipped.push(skipped({ ...day, error }));
      }
      await this.awaitWrites(WRITES_AT_ONCE);
      if (!goesOn()) return done + 1;
    }
    return days.length;
  }

  async awaitWrites(left = 0): Promise<void> {
    while (this.writing.length > left) await this.writing.shift();
  }

  private async fitDay(
    series: Series,
    id: string,
    market: Market,
    previous: Previous | undefined,
    isStored: boolean,
  ): Promise<Previous> {
    const { settings, services } = this.turn;
    const fingerprint = fingerprintOfDay(market, settings);
    const { held, stands } = isStored
      ? await heldNight(services.store, series, id, fingerprint, this.outcome.warnings)
      : { held: undefined, stands: false };
    if (held && stands) {
      this.outcome.calibrations.push(nightRow(series, held, market.volType));
      return held.point;
    }
    if (held && held.fingerprint !== fingerprint) checkReplaceable(held, series);
    if (held && !supersedes(market.asOf, held.point.asOf)) {
      this.outcome.skipped.push(superseded(market, held.point.asOf));
      return held.point;
    }

    const start = services.now();
    const request = { ...settings, market, previous: previous?.id } as CalibrationRequest;
    const prepared = await prepareCalibration(request, services, previous?.parameters);
    // With the clock stopped, the search for other starts is never cut short by a busy machine.
    const tools = { ...services, now: () => start };
    const fit = await fitQuickly(prepared, tools).catch(refuseOneNight);
    const createdAt = services.now();
    const provenance = { id: () => id, createdAt, path: "fast", computeMs: createdAt - start } as const;
    const { night, save } = await nightOf(prepared, fit, { ...provenance, fingerprint, held }, services);
    this.outcome.calibrations.push(nightRow(series, night, market.volType));
    const written = save();
    // A failure is thrown when its turn comes.
    written.catch(() => {});
    this.writing.push(written);
    return night.point;
  }
}

/** Fits days in order for as long as the turn lasts, and at least one. */
export async function fitDays(days: readonly Day[], turn: Turn): Promise<Backfill & { done: number }> {
  const fitter = new Fitter(turn);
  let done = 0;
  for (const history of groupBy(days, historyOf).values()) {
    const fitted = await fitter.fitHistory(history);
    done += fitted;
    if (fitted < history.length || !turn.goesOn()) break;
  }
  await fitter.awaitWrites();
  return { ...fitter.outcome, done };
}
