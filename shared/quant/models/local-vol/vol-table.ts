// A stretch's local vol in the form that process.as.ts reads.
import { normalDensity } from "../../../core/numerics/normal.ts";
import type { LocalVolatility } from "../../pricers/local-volatility.ts";

/** Nodes on each side of the money. Half of them lie within `WIDTH` deviations, 0.03 apart at the money. */
export const CENTRE = 96;
export const WIDTH = 3;
export const TABLE_NODES = 2 * CENTRE + 1;

/** In widths. The end nodes stand for all that lies beyond their neighbours. */
const PLACES = Float64Array.from({ length: TABLE_NODES }, (_, node) => {
  const share = (node - CENTRE) / CENTRE;
  return share / Math.max(1 - Math.abs(share), 0.5 / CENTRE);
});

/** A step's deviation is held to this share of the distance to any other x, plus the deviation there. */
const STEEPEST = 0.8;

/** Smiles make tails fat, so roughness is averaged over a normal spot with this many times the deviation at the money. */
const SPREAD = 1.6;

/** A stretch's vols at the nodes: the surface's, and the factor that makes them those of the process. */
export interface NodeVols {
  points: Float64Array;
  surface: Float64Array;
  factors: Float64Array;
}

export function nodeVols(own: LocalVolatility, surface: LocalVolatility, years: number, deviation: number): NodeVols {
  const points = PLACES.map((place) => place * WIDTH * deviation);
  const volsOf = (local: LocalVolatility): Float64Array => {
    const vols = new Float64Array(TABLE_NODES);
    local.variances(years, points, vols);
    for (let node = 0; node < TABLE_NODES; node++) vols[node] = Math.sqrt(vols[node]);
    return vols;
  };
  const vols = volsOf(surface);
  const factors = own === surface ? vols.map(() => 1) : volsOf(own).map((vol, node) => vol && vol / vols[node]);
  return { points, surface: vols, factors };
}

/**
 * A fitted wing can have a vol of several hundred percent. A true path leaves it at once and stops where the vol is
 * low, but one step at the wing's vol would leap clean across. So the vol may rise only so fast, for steps of this length.
 */
function withinReach({ points, surface, factors }: NodeVols, step: number): Float64Array {
  const vols = surface.slice();
  const slope = STEEPEST / Math.sqrt(step);
  for (let i = 1; i < TABLE_NODES; i++) vols[i] = Math.min(vols[i], vols[i - 1] + slope * (points[i] - points[i - 1]));
  for (let i = TABLE_NODES - 2; i >= 0; i--)
    vols[i] = Math.min(vols[i], vols[i + 1] + slope * (points[i + 1] - points[i]));
  for (let i = 0; i < TABLE_NODES; i++) vols[i] *= factors[i];
  return vols;
}

/** For each node: its x, and the vol there with its first two derivatives, by the parabola through its neighbours. */
export function volTable(stretch: NodeVols, step: number): Float64Array {
  const { points } = stretch;
  const vols = withinReach(stretch, step);
  const table = new Float64Array(4 * TABLE_NODES);
  for (let node = 0; node < TABLE_NODES; node++) {
    table[4 * node] = points[node];
    table[4 * node + 1] = vols[node];
    if (node === 0 || node === TABLE_NODES - 1) continue;
    const [before, after] = [points[node] - points[node - 1], points[node + 1] - points[node]];
    const [below, above] = [(vols[node] - vols[node - 1]) / before, (vols[node + 1] - vols[node]) / after];
    table[4 * node + 2] = (below * after + above * before) / (before + after);
    table[4 * node + 3] = (2 * (above - below)) / (before + after);
  }
  return table;
}

/**
 * How fast the vol that a path meets changes: the mean of σ′² + |σσ″| + |σσ′|, over a normal spot. The
 * scheme's error grows with the square of this times the step.
 */
export function roughnessOf(stretch: NodeVols, step: number): number {
  const table = volTable(stretch, step);
  let [sum, total] = [0, 0];
  for (let node = 1; node < TABLE_NODES - 1; node++) {
    const [vol, slope, curvature] = [table[4 * node + 1], table[4 * node + 2], table[4 * node + 3]];
    const weight = normalDensity((WIDTH * PLACES[node]) / SPREAD) * (PLACES[node + 1] - PLACES[node - 1]);
    // A leverage multiplies a variance whose mean there is one over the square of its factor.
    const speed = stretch.factors[node] > 0 ? stretch.factors[node] ** -2 : 0;
    sum += weight * speed * (slope * slope + vol * (Math.abs(curvature) + Math.abs(slope)));
    total += weight;
  }
  return sum / total;
}
