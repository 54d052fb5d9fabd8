// The out-of-the-money option at a point, undiscounted and on a forward of 1, in Black's or Bachelier's vol.
import { normalDensity } from "../../../core/numerics/normal.ts";
import { bachelierPrice } from "../../market/bachelier.ts";
import { blackPrice, blackVega } from "../../market/black.ts";
import type { SmilePoint } from "../../models/parameters.ts";

export function priceAtVol({ forward, k, years, isNormal }: SmilePoint, vol: number): number {
  const totalVol = vol * Math.sqrt(years);
  return isNormal ? bachelierPrice(Math.abs(Math.expm1(k)), totalVol / forward) : blackPrice(k, totalVol);
}

export function vegaAtVol({ forward, k, years, isNormal }: SmilePoint, vol: number): number {
  const root = Math.sqrt(years);
  return (
    root * (isNormal ? normalDensity((forward * Math.expm1(k)) / (vol * root)) / forward : blackVega(k, vol * root))
  );
}
