import { groupBy } from "../../core/numerics/lists.ts";
import { DAY_MS, dateOf, hasTime, instantOf } from "../../core/tables/iso-dates.ts";
import { InputError, inRequest } from "../../errors.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import type { Services } from "../../platform/services.ts";
import { skipUnreadable } from "../../platform/storage/damage.ts";
import { DocumentType, derivedPartOf, isId, keySegment, listPage, newId } from "../../platform/storage/documents.ts";
import { deleteIndexed, type IndexedKeys, readIndexEntry, writeIndexed } from "../../platform/storage/indexes.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { buildSurface } from "../../quant/market/build-surface.ts";
import { type Market, UNNAMED } from "../../quant/market/market.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import { checkEvents } from "../calibrations/events.ts";
import { daySegment } from "../markets/days.ts";
import { struckMarket } from "../markets/struck-market.ts";
import { supersedes } from "./latest.ts";
import type { Snapshot } from "./schemas.ts";

const SNAPSHOT = new DocumentType<Snapshot>("snapshot", 1);

const indexFolder = (underlying?: string): string =>
  `market-index/${underlying === undefined ? "all" : keySegment(underlying)}/`;

function keysOf({ id, underlying, asOf }: Snapshot): IndexedKeys {
  const entry = `${daySegment(asOf)}/${id}`;
  return { whole: `markets/${id}`, main: indexFolder() + entry, narrow: indexFolder(underlying) + entry };
}

/** Refuses a market that no model could fit, while its sender is there to fix it. */
export async function saveSnapshot(given: Market, { store, now }: Services): Promise<Snapshot> {
  const market = inRequest({ places: { market: "" } }, () => struckMarket(given));
  const { underlying, asOf, tenor } = market;
  const { surface, excluded, warnings } = inRequest({ places: { market: "" } }, () => {
    checkEvents(market);
    return buildSurface(market);
  });
  // A bare date is the close, so it lists as later than any time of that date, in any zone.
  const seenAt = instantOf(asOf) + (hasTime(asOf) ? 0 : 2 * DAY_MS);
  const id = newId("mkt", seenAt, JSON.stringify([underlying, daySegment(asOf), ...(tenor ? [tenor] : [])]));
  if (underlying === UNNAMED) {
    warnings.push({
      code: "unnamed-market",
      message: `The file names no underlying, so it is stored as ${UNNAMED}: give underlying`,
    });
  }
  const summary: Snapshot = {
    id,
    underlying,
    asOf,
    tenor,
    createdAt: new Date(now()).toISOString(),
    quotesUsable: surface.vol.length,
    quotesExcluded: excluded.length,
    source: market.source,
    warnings,
  };
  await writeIndexed(
    store,
    keysOf(summary),
    SNAPSHOT.encode({ ...summary, market: market as Snapshot["market"] }),
    SNAPSHOT.encode(summary),
  );
  const latest = await skipUnreadable(latestOn(store, underlying, dateOf(asOf), warnings), warnings);
  const used = latest?.find((each) => each.tenor === tenor);
  if (!used || used.id === id) return summary;
  const message = `The night uses the latest market of its date, which is that of ${used.asOf}. To replace it, give that asOf`;
  return { ...summary, warnings: [...warnings, { code: "not-the-latest", message }] };
}

export async function getSnapshot(store: ObjectStore, id: string): Promise<Snapshot> {
  const snapshot = isId("mkt", id) && (await SNAPSHOT.read(store, `markets/${id}`));
  if (!snapshot) throw new InputError("not-found", "No market has this id. GET /v1/markets lists them");
  return snapshot;
}

export function listSnapshots(
  store: ObjectStore,
  query: { underlying?: string; limit: number; cursor?: string },
): Promise<Page<Snapshot>> {
  const folder = indexFolder(query.underlying);
  return listPage(store, folder, query, (entry, warnings) => readSummary(store, entry, warnings));
}

/** `entry` is DAY/ID, as both indexes have it. */
function readSummary(store: ObjectStore, entry: string, warnings?: Warning[]): Promise<Snapshot | undefined> {
  const summarise = async (): Promise<Snapshot> => {
    const { market: _, ...summary } = await getSnapshot(store, entry.slice(entry.lastIndexOf("/") + 1));
    return summary;
  };
  return readIndexEntry(store, SNAPSHOT, indexFolder() + entry, summarise, warnings);
}

/** A market's summary, from its index if the market itself is damaged, so that it can still be deleted. */
export async function recoverSnapshot(store: ObjectStore, id: string): Promise<Snapshot> {
  const { market: _, ...summary } = await getSnapshot(store, id).catch(async (error) => {
    if (error.code !== "damaged-object") throw error;
    const key = (await store.list(indexFolder())).find((each) => each.endsWith(id));
    return key ? SNAPSHOT.require(store, key) : Promise.reject(error);
  });
  return summary;
}

export function removeSnapshot(store: ObjectStore, snapshot: Snapshot): Promise<void> {
  return deleteIndexed(store, keysOf(snapshot));
}

/** `entries` are those of one underlying, date and tenor, latest first. */
async function latestOf(store: ObjectStore, entries: string[], warnings?: Warning[]): Promise<Snapshot | undefined> {
  const latest: Snapshot[] = [];
  for (const entry of entries) {
    const summary = await readSummary(store, entry, warnings);
    if (summary && latest.push(summary) === 2) break;
  }
  const [first, second] = latest;
  return second && second.createdAt > first.createdAt && supersedes(second.asOf, first.asOf) ? second : first;
}

/** The summary of the latest market of that date, and never of another, for each swap tenor. */
export async function latestOn(
  store: ObjectStore,
  underlying: string,
  date: string,
  warnings?: Warning[],
): Promise<Snapshot[]> {
  const folder = indexFolder(underlying);
  const entries = (await store.list(`${folder}${daySegment(date)}/`)).map((key) => key.slice(folder.length));
  const byTenor = groupBy(entries, derivedPartOf);
  const latest = await Promise.all([...byTenor.values()].map((own) => latestOf(store, own, warnings)));
  return latest.filter((snapshot) => snapshot !== undefined);
}

export async function hasMarketOn(store: ObjectStore, date: string): Promise<boolean> {
  return (await store.list(`${indexFolder()}${daySegment(date)}/`, { limit: 1 })).length > 0;
}
