import type { Warning } from "../../warnings/catalogue.ts";

/** An out-of-the-money option (the call for k ≥ 0), undiscounted, on a forward of 1. */
export interface Valuation {
  price: number;
  /** Absent where the price is too near one of its bounds to fix a vol. */
  impliedVol?: number;
  /** The first and second derivatives with respect to the forward. */
  delta: number;
  gamma: number;
  /** The derivative with respect to the model's own vol. */
  vega: number;
  /** The derivative with respect to the time to expiry. */
  timeSlope: number;
}

export interface Valuations {
  valuations: Valuation[];
  warnings: Warning[];
}
