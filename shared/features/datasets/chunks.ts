// One column of consecutive rows, as an object in the store: a header, then little-endian doubles, with NaN for a gap.
import { crc32 } from "node:zlib";
import { parseStored, UnreadableObject } from "../../platform/storage/damage.ts";
import type { ObjectStore } from "../../platform/storage/object-store.ts";

/** 2 MiB a column: large enough that S3's latency is a small share of reading it, and small enough to hold many. */
export const CHUNK_ROWS = 2 ** 18;

/** The header is four 32-bit words: this mark ("SFCK"), the format's version, the rows, and the values' CRC-32. */
const MARK = 0x4b434653;
const VERSION = 1;
const HEADER_BYTES = 16;

export function encodeChunk(values: Float64Array): Uint8Array {
  const body = new Uint8Array(HEADER_BYTES + values.byteLength);
  new Float64Array(body.buffer, HEADER_BYTES).set(values);
  new Uint32Array(body.buffer, 0, 4).set([MARK, VERSION, values.length, crc32(body.subarray(HEADER_BYTES))]);
  return body;
}

function decodeChunk(stored: Uint8Array, key: string, rows: number): Float64Array {
  const body = stored.byteOffset % Float64Array.BYTES_PER_ELEMENT === 0 ? stored : new Uint8Array(stored);
  const [mark, version, count, checksum] = new Uint32Array(body.buffer, body.byteOffset, 4);
  if (mark === MARK && version > VERSION) {
    throw new UnreadableObject(
      "newer-format",
      `${key} has version ${version}, and this reads ${VERSION}: upgrade Smilefit`,
    );
  }
  const isWhole = mark === MARK && count === rows && checksum === crc32(body.subarray(HEADER_BYTES));
  if (!isWhole) throw new Error(`${key} is damaged`);
  return new Float64Array(body.buffer, body.byteOffset + HEADER_BYTES, rows);
}

/** Undefined if there is no such object. The values may be the store's own, and must not be changed. */
export async function readChunk(store: ObjectStore, key: string, rows: number): Promise<Float64Array | undefined> {
  const body = await store.get(key);
  return body && parseStored(store, key, body, () => decodeChunk(body, key, rows));
}
