/** The finaliser of MurmurHash3: a bijection on 32 bits in which every input bit moves every output bit. */
export function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

function rotateLeft(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/** xoshiro128** of Blackman and Vigna, "Scrambled linear pseudorandom number generators" (2021). */
export class Random {
  private readonly state = new Int32Array(4);

  /** Each list of whole numbers, such as (seed, round, shard), names an independent stream. */
  constructor(...keys: number[]) {
    for (let lane = 0; lane < 4; lane++) {
      let word = Math.imul(lane + 1, 0x9e3779b9);
      for (const key of keys) word = mix(mix(word ^ key) + Math.floor(key / 2 ** 32) + lane + 1);
      this.state[lane] = word;
    }
  }

  uint32(): number {
    const s = this.state;
    const result = Math.imul(rotateLeft(Math.imul(s[1], 5), 7), 9);
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotateLeft(s[3], 11);
    return result >>> 0;
  }

  /** Strictly between `low` and `high`. */
  uniform(low = 0, high = 1): number {
    return low + ((high - low) * (this.uint32() + 0.5)) / 2 ** 32;
  }

  logUniform(low: number, high: number): number {
    return low * (high / low) ** this.uniform();
  }

  /** One of 0 to count − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  /** By Box and Muller (1958). */
  normal(mean = 0, deviation = 1): number {
    return mean + deviation * Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** The numbers 0 to count − 1 in random order. */
  permutation(count: number): Int32Array {
    const order = new Int32Array(count);
    for (let i = 0; i < count; i++) {
      const j = this.below(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}
