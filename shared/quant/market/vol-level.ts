import type { Smiles } from "./surface.ts";

/** The weighted mean vol. */
export function volLevel({ vol, weight }: Smiles): number {
  let sum = 0;
  let mass = 0;
  for (let i = 0; i < vol.length; i++) {
    sum += weight[i] * vol[i];
    mass += weight[i];
  }
  return sum / mass;
}
