import { millsRatio } from "./normal.as";
import { splat } from "./simd.as";

export function mills(x: f64): f64 {
  return f64x2.extract_lane(millsRatio(splat(x)), 0);
}
