// Trained networks never change once written. Which one is live is a log of releases, each created under the next
// number: so going live is one atomic write, and of two writers that saw the same release only one can follow it.

import type { NetworkRecord, Surrogate } from "../../core/networks/surrogate.ts";
import type { Page } from "../../platform/requests/schemas.ts";
import { readEach, skipUnreadable } from "../../platform/storage/damage.ts";
import { DocumentType, newId } from "../../platform/storage/documents.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";
import { openSurrogate, readShipped } from "../../quant/surrogate/surrogates.ts";

export interface TrainedRecord extends NetworkRecord {
  createdAt: number;
  /** The version that it was tuned from. */
  parent: string;
  /** The latest date of any real market that it or its ancestors trained on. */
  trainedThrough?: string;
  /** The latest date that the gate judged it on. */
  judgedThrough: string;
  passedGate: boolean;
  /** The gate's reason. */
  verdict: string;
}

export interface Release {
  number: number;
  /** The live version, then those that a rollback returns to. After the last comes the shipped network. */
  versions: string[];
}

export interface Network {
  record: NetworkRecord & Partial<TrainedRecord>;
  onnx: Uint8Array;
}

const RECORD = new DocumentType<TrainedRecord>("network", 1);
const RELEASE = new DocumentType<{ versions: string[]; at: number }>("network-release", 1);
const LAST_RELEASE = 999_999_999;
const MAX_ROLLBACKS = 100;

const releases = (name: string): string => `learning/releases/${name}/`;
const releaseKey = (name: string, number: number): string => releases(name) + (LAST_RELEASE - number);
const fileKey = (name: string, version: string, ending: string): string =>
  `learning/networks/${name}/${version}.${ending}`;
const catalogue = (name: string): string => `learning/catalogue/${name}/`;

export async function saveNetwork(
  store: ObjectStore,
  name: string,
  onnx: Uint8Array,
  record: TrainedRecord,
): Promise<void> {
  const { version, createdAt } = record;
  await store.create(fileKey(name, version, "onnx"), onnx);
  const held = await RECORD.create(store, fileKey(name, version, "json"), record);
  if (held.createdAt === createdAt)
    await RECORD.create(store, catalogue(name) + newId("net", createdAt, version), held);
}

/** Newest first. */
export async function listRecords(store: ObjectStore, name: string, limit: number): Promise<Page<TrainedRecord>> {
  return readEach(await store.list(catalogue(name), { limit }), (key) => RECORD.read(store, key));
}

/** A shipped or trained version. Undefined if it is missing or its record is damaged. */
export async function readNetwork(store: ObjectStore, name: string, version: string): Promise<Network | undefined> {
  const shipped = readShipped(name);
  if (shipped.record.version === version) return shipped;
  const [record, onnx] = await Promise.all([
    skipUnreadable(RECORD.read(store, fileKey(name, version, "json"))),
    store.get(fileKey(name, version, "onnx")),
  ]);
  return record?.version === version && onnx ? { record, onnx } : undefined;
}

/** Undefined, with a warning in the log, unless the version is whole and made for today's features. */
export async function openVersion(store: ObjectStore, name: string, version: string): Promise<Surrogate | undefined> {
  const network = await readNetwork(store, name, version);
  try {
    if (!network) throw new Error("Its files are missing or damaged");
    return await openSurrogate(name, network.record, network.onnx);
  } catch (error) {
    console.warn(`Network ${version} is not served. ${error}`);
    return undefined;
  }
}

/** 0 before the first release. */
export async function latestReleaseNumber(store: ObjectStore, name: string): Promise<number> {
  const [key] = await store.list(releases(name), { limit: 1 });
  return key ? LAST_RELEASE - Number(key.slice(releases(name).length)) : 0;
}

export async function readRelease(store: ObjectStore, name: string, number: number): Promise<Release> {
  const release = number > 0 ? await skipUnreadable(RELEASE.read(store, releaseKey(name, number))) : undefined;
  return { number, versions: release?.versions ?? [] };
}

export async function latestRelease(store: ObjectStore, name: string): Promise<Release> {
  return readRelease(store, name, await latestReleaseNumber(store, name));
}

/** Creates a release. False if another has taken its number. Safe to repeat. */
export async function createRelease(store: ObjectStore, name: string, release: Release, at: number): Promise<boolean> {
  const versions = release.versions.slice(0, MAX_ROLLBACKS);
  const held = await RELEASE.create(store, releaseKey(name, release.number), { versions, at });
  return held.versions[0] === versions[0];
}
