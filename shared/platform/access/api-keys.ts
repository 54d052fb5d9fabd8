// A key is `sf_ID_SECRET`. Its secret has 256 random bits, so one round of SHA-256 is enough to keep it by.
import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { InputError } from "../../errors.ts";
import type { Page } from "../requests/schemas.ts";
import { readEach } from "../storage/damage.ts";
import { DocumentType } from "../storage/documents.ts";
import type { ObjectStore } from "../storage/object-store.ts";
import { ACCESS, addDesk } from "./desks.ts";

export interface ApiKey {
  id: string;
  desk: string;
  admin: boolean;
  createdAt: string;
  revokedAt?: string;
}

type StoredKey = ApiKey & { sha256: string };

const API_KEY = new DocumentType<StoredKey>("api-key", 1);
const FOLDER = `${ACCESS}keys/`;
const KEY_TEXT = /^sf_([0-9a-f]{16})_[0-9a-f]{64}$/;

const withoutHash = ({ sha256: _, ...key }: StoredKey): ApiKey => key;

/** `text` is the key itself, which cannot be had again. */
export async function createKey(store: ObjectStore, desk: string, admin = false): Promise<ApiKey & { text: string }> {
  await addDesk(store, desk);
  const key: ApiKey = { id: randomBytes(8).toString("hex"), desk, admin, createdAt: new Date().toISOString() };
  const text = `sf_${key.id}_${randomBytes(32).toString("hex")}`;
  await API_KEY.write(store, FOLDER + key.id, { ...key, sha256: hash("sha256", text) });
  return { ...key, text };
}

/** Oldest first, with those that are revoked. */
export async function listKeys(store: ObjectStore): Promise<Page<ApiKey>> {
  const page = await readEach(await store.list(FOLDER), (key) => API_KEY.read(store, key));
  return { ...page, data: page.data.map(withoutHash).sort((a, b) => a.createdAt.localeCompare(b.createdAt)) };
}

/** Revoked and damaged keys count, so that losing the last one does not open a server. */
export async function hasKeys(store: ObjectStore): Promise<boolean> {
  return (await store.list(FOLDER, { limit: 1 })).length > 0;
}

export async function revokeKey(store: ObjectStore, idOrText: string): Promise<ApiKey> {
  const id = KEY_TEXT.exec(idOrText)?.[1] ?? idOrText;
  const key = /^[0-9a-f]{16}$/.test(id) && (await API_KEY.read(store, FOLDER + id));
  if (!key) throw new InputError("not-found", "No key has this id. `smilefit keys list` shows them");
  key.revokedAt ??= new Date().toISOString();
  await API_KEY.write(store, FOLDER + id, key);
  return withoutHash(key);
}

/** Finds the live key that a text is. It trusts what it has read of a key for `cacheMs`. */
export function keyFinder(
  store: ObjectStore,
  now: () => number,
  cacheMs: number,
): (text: string) => Promise<ApiKey | undefined> {
  // Only keys that exist are kept, so strangers cannot make it grow.
  const cache = new Map<string, { key: StoredKey; readAt: number }>();
  return async (text) => {
    const id = KEY_TEXT.exec(text)?.[1];
    if (!id) return undefined;
    const readAt = now();
    let held = cache.get(id);
    if (!held || Math.abs(readAt - held.readAt) >= cacheMs) {
      const key = await API_KEY.read(store, FOLDER + id);
      if (!key) return undefined;
      held = { key, readAt };
      cache.set(id, held);
    }
    const matches = timingSafeEqual(Buffer.from(hash("sha256", text)), Buffer.from(held.key.sha256));
    return matches && !held.key.revokedAt ? held.key : undefined;
  };
}
