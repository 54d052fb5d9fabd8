import { clamp } from "../../../core/numerics/statistics.ts";
import type { Smiles } from "../../market/surface.ts";

/** The market's vol at the forward, interpolated. */
export function volAtMoney({ logMoneyness, vol }: Pick<Smiles, "logMoneyness" | "vol">): number {
  const above = logMoneyness.findIndex((k) => k >= 0);
  if (above <= 0) return vol.at(above) as number;
  const share = logMoneyness[above] / (logMoneyness[above] - logMoneyness[above - 1]);
  return vol[above] + share * (vol[above - 1] - vol[above]);
}

/** The quote nearest the forward. */
export function quoteAtMoney({ logMoneyness, vol }: Pick<Smiles, "logMoneyness" | "vol">): { k: number; vol: number } {
  const nearest = logMoneyness.reduce((best, k, i) => (Math.abs(k) < Math.abs(logMoneyness[best]) ? i : best), 0);
  return { k: logMoneyness[nearest], vol: vol[nearest] };
}

/** Weighted least squares of y on a constant and two regressors, u and v. */
export class PlaneFit {
  private mass = 0;
  private u = 0;
  private v = 0;
  private y = 0;
  private uu = 0;
  private uv = 0;
  private vv = 0;
  private uy = 0;
  private vy = 0;
  private yy = 0;

  add(weight: number, u: number, v: number, y: number): void {
    this.mass += weight;
    this.u += weight * u;
    this.v += weight * v;
    this.y += weight * y;
    this.uu += weight * u * u;
    this.uv += weight * u * v;
    this.vv += weight * v * v;
    this.uy += weight * u * y;
    this.vy += weight * v * y;
    this.yy += weight * y * y;
  }

  /** The fit with both slopes held between `low` and `high`. A slope that the data leave open is near zero. */
  solve(low = -Infinity, high = Infinity): { constant: number; byU: number; byV: number; squares: number } {
    const { mass, u, v, y } = this;
    const uu = this.uu - (u * u) / mass + 1e-9 * mass;
    const vv = this.vv - (v * v) / mass + 1e-9 * mass;
    const uv = this.uv - (u * v) / mass;
    const uy = this.uy - (u * y) / mass;
    const vy = this.vy - (v * y) / mass;
    const held = (slope: number): number => clamp(slope, low, high);
    const byV = held((vy - uv * held((uy * vv - vy * uv) / (uu * vv - uv * uv))) / vv);
    const byU = held((uy - uv * byV) / uu);
    const squares = this.yy - (y * y) / mass + byU * (byU * uu + 2 * byV * uv - 2 * uy) + byV * (byV * vv - 2 * vy);
    return { constant: (y - byU * u - byV * v) / mass, byU, byV, squares };
  }
}
