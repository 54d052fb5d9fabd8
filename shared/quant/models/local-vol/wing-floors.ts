// An expiry with few strikes says nothing of its wings, and the next one may quote them only hours later. A diffusion
// cannot make up a wing in so short a time. So the later quotes, carried back, are a soft floor under the earlier wing.
import { blackPrice, blackVega } from "../../market/black.ts";
import type { Surface } from "../../market/surface.ts";
import type { Targets } from "./targets.ts";
import { quotedVol } from "./term-structure.ts";

/** A floor is uncertain by this share of its vol, and by this times the log of the ratio of the two expiries. */
const DOUBT = { share: 0.002, time: 0.2 };
/** But for the outermost, floors are this many standard deviations apart, so that many strikes count no more than few. */
const GAP = 0.5;
/** A later expiry within this multiple of the earlier has too little time to build a wing of its own. */
const FIRM = 1.05;

export interface WingFloor {
  /** The later quote at whose strike it lies. */
  quote: number;
  logPrice: number;
  /** One over its uncertainty in log price. */
  scale: number;
  /** Whether its expiry is so near that the earlier wing needs knots to meet it. */
  isFirm: boolean;
}

/** For the expiry at `position`, from the quotes of the next `count` that lie beyond its strikes. */
export function wingFloors(surface: Surface, targets: Targets, position: number, count: number): WingFloor[] {
  const { slices, logMoneyness, vol } = surface;
  const own = slices[position];
  const floors: WingFloor[] = [];
  for (const side of [-1, 1]) {
    const edge = side < 0 ? own.start : own.end - 1;
    let reached = logMoneyness[edge];
    for (const later of slices.slice(position + 1, position + 1 + count)) {
      // The later smile may be higher throughout, as it is after an event.
      const level = Math.min(vol[edge] / quotedVol(surface, later, logMoneyness[edge]), 1);
      const doubt = DOUBT.share + DOUBT.time * Math.log(later.years / own.years);
      const [first, past] = side < 0 ? [later.end - 1, later.start - 1] : [later.start, later.end];
      for (let quote = first; quote !== past; quote += side) {
        const [k, totalVol] = [logMoneyness[quote], level * vol[quote] * Math.sqrt(own.years)];
        const gap = quote + side === past ? 0 : GAP * totalVol;
        if (side * (k - reached) <= gap || targets.midScales[quote] === 0) continue;
        reached = k;
        const least = targets.floors[quote];
        const price = blackPrice(k, totalVol) + least;
        floors.push({
          quote,
          isFirm: later.years < FIRM * own.years,
          logPrice: Math.log(price),
          scale: price / (doubt * totalVol * blackVega(k, totalVol) + least),
        });
      }
    }
  }
  return floors;
}
