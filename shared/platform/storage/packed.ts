// Numbers in bulk, inside JSON documents: little-endian float32, in base64.

export function packFloats(values: ArrayLike<number>): string {
  return Buffer.from(new Float32Array(values).buffer).toString("base64");
}

export function unpackFloats(text: string): Float32Array {
  return new Float32Array(new Uint8Array(Buffer.from(text, "base64")).buffer);
}
