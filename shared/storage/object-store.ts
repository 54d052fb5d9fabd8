export interface ListOptions {
  /** Only keys that sort after this one. */
  after?: string;
  limit?: number;
}

/** The part of S3's behaviour that the product relies on. Every call is atomic and strongly consistent. */
export interface ObjectStore {
  /** Undefined if there is no such object. */
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, body: Uint8Array): Promise<void>;
  /** Writes only if the key is free. Returns what the key holds afterwards, whoever wrote it. */
  create(key: string, body: Uint8Array): Promise<Uint8Array>;
  delete(key: string): Promise<void>;
  /** Keys under a prefix that ends in "/", ascending. */
  list(prefix: string, options?: ListOptions): Promise<string[]>;
}
