// The brokers' market strangle: a put and a call whose strikes and price all come from one vol, the vol at the money
// plus the butterfly. A smile agrees with it if it gives those two strikes the same total price. See Reiswich and
// Wystup, "FX volatility smile construction" (2012).
import { normalCdf } from "../../core/numerics/normal.ts";
import { blackPrice, blackVega } from "./black.ts";
import { type DeltaConvention, logMoneynessAtDelta } from "./deltas.ts";

/** Every vol here is a total vol, σ√T, and k is ln(strike / forward). */
export interface SmileNode {
  k: number;
  vol: number;
}

export interface Wing {
  delta: number;
  riskReversal: number;
  butterfly: number;
}

type Axis = (deviations: number) => number;

/** Each round gains about a digit, and far less on the steepest skews. */
export const STRANGLE_ROUNDS = 200;
/** As a share of the vol at the money. */
export const STRANGLE_TOLERANCE = 1e-9;
const SMILE_TOLERANCE = STRANGLE_TOLERANCE / 1000;

/** The log-moneyness of the put and of the call. */
export function strangleStrikes(convention: DeltaConvention, delta: number, vol: number): number[] {
  return [-delta, delta].map((signed) => logMoneynessAtDelta(convention, signed, vol));
}

/** How far, to first order, the smile's vols at the strangle's strikes lie above its one vol. */
export function strangleGap(strikes: readonly number[], vol: number, smileVols: readonly number[]): number {
  const excess = strikes.reduce((sum, k, i) => sum + blackPrice(k, smileVols[i]) - blackPrice(k, vol), 0);
  return excess / strikes.reduce((sum, k, i) => sum + blackVega(k, Math.max(vol, smileVols[i])), 0);
}

/** The vol at a strike on a parabola through three nodes. Its axis is a function of k / vol, so it is iterated. */
function parabolaAt(nodes: readonly SmileNode[], k: number, axis: Axis): number {
  const xs = nodes.map((node) => axis(node.k / node.vol));
  const weight = (i: number, x: number): number =>
    xs.reduce((all, xj, j) => (j === i ? all : (all * (x - xj)) / (xs[i] - xj)), 1);
  for (let round = 0, vol = nodes[1].vol; round < STRANGLE_ROUNDS; round++) {
    const x = axis(k / vol);
    const step = nodes.reduce((sum, node, i) => sum + node.vol * weight(i, x), 0) - vol;
    if (Math.abs(step) < SMILE_TOLERANCE * vol) return vol;
    // Whole steps swing about the answer on the side where the smile falls.
    vol += step / 2;
  }
  return NaN;
}

function butterfliesOn(
  axis: Axis,
  convention: DeltaConvention,
  atm: SmileNode,
  wings: readonly Wing[],
): number[] | undefined {
  const found = wings.map(({ butterfly }) => butterfly);
  const strangles = wings.map(({ delta, butterfly }) => strangleStrikes(convention, delta, atm.vol + butterfly));
  const side = (sign: number): SmileNode[] =>
    wings.map(({ delta, riskReversal }, i) => {
      const vol = atm.vol + found[i] + (sign * riskReversal) / 2;
      return { k: logMoneynessAtDelta(convention, sign * delta, vol), vol };
    });
  for (let round = 0; round < STRANGLE_ROUNDS; round++) {
    const nodes = [...side(-1).reverse(), atm, ...side(1)];
    const gaps = wings.map(({ butterfly }, i) => {
      const vols = [-1, 1].map((sign, leg) => {
        const middle = wings.length + sign * Math.min(i + 1, wings.length - 1);
        return parabolaAt(nodes.slice(middle - 1, middle + 2), strangles[i][leg], axis);
      });
      return vols.every((vol) => vol > 0) ? strangleGap(strangles[i], atm.vol + butterfly, vols) : NaN;
    });
    if (gaps.some(Number.isNaN)) break;
    if (gaps.every((gap) => Math.abs(gap) < STRANGLE_TOLERANCE * atm.vol)) return found;
    gaps.forEach((gap, i) => {
      found[i] -= gap;
    });
  }
  return undefined;
}

/**
 * The smile's butterflies that agree with these market strangles, or undefined if none do. `wings` run outwards from the
 * money. Near each pillar the smile is the parabola through it and its neighbours: in delta, as in the paper. That
 * flattens far out, and misses a steep smile by five times as much as one in deviations, which several wings try first.
 */
export function smileButterflies(
  convention: DeltaConvention,
  atm: SmileNode,
  wings: readonly Wing[],
): number[] | undefined {
  const inDeviations = wings.length > 1 ? butterfliesOn((deviations) => deviations, convention, atm, wings) : undefined;
  return inDeviations ?? butterfliesOn(normalCdf, convention, atm, wings);
}
