// Vol surfaces like those of real markets, which no calibrated model fits exactly. A network that saw only its own
// model's surfaces would not learn how the optimiser shares out the misfit.
// The numbers in this file are the distribution of the training markets: ranges and chances chosen to span real index, stock,
// currency and crypto markets, not fitted. Changing one changes the examples, so the shipped networks must then be made again.

import { Complex } from "../../core/numerics/complex-expression.ts";
import type { Random } from "../../core/numerics/random.ts";
import { clamp } from "../../core/numerics/statistics.ts";
import type { Grid } from "../market/surface.ts";
import { heston } from "../models/heston/cumulant.ts";
import { JUMP_PARAMETERS, jumpCumulant } from "../models/merton/jumps.ts";
import { type FourierModel, fromCoordinate, toCoordinate, toVector, type Values } from "../models/parameters.ts";
import { ImpliedVols } from "../pricers/fourier/implied-vols.ts";

/** In vol. The pricer's real errors are far smaller, and noise is added afterwards anyway. */
const PRICER_TOLERANCE = 1e-2;

/** The broad state of a market. */
export interface Regime {
  /** At-the-money vol in the long run, and at the front: far above it in a crash, below it in calm. */
  longVol: number;
  frontVol: number;
  /** How fast the one gives way to the other, per year. */
  reversion: number;
  /** From strongly negative for an equity index, through zero for currencies and crypto, to positive for commodities. */
  correlation: number;
}

export function randomRegime(random: Random): Regime {
  const kind = random.uniform();
  const isIndex = kind < 0.45;
  const longVol = isIndex
    ? random.logUniform(0.12, 0.36)
    : random.chance(0.7)
      ? random.logUniform(0.18, 0.9)
      : random.logUniform(0.05, 1.3);
  return {
    longVol,
    frontVol: Math.min(
      longVol * Math.exp(random.chance(0.75) ? random.normal(-0.12, 0.28) : random.uniform(-0.5, 1.2)),
      1.9,
    ),
    reversion: random.logUniform(0.7, 30),
    correlation: isIndex
      ? random.uniform(-0.92, -0.5)
      : kind < 0.88
        ? random.uniform(-0.65, 0.1)
        : random.uniform(-0.2, 0.7),
  };
}

export function atTheMoneyVol({ longVol, frontVol, reversion }: Regime, years: number): number {
  return Math.sqrt(
    longVol ** 2 - ((frontVol ** 2 - longVol ** 2) * Math.expm1(-reversion * years)) / (reversion * years),
  );
}

export function overGrid(grid: Grid, smileAt: (years: number) => (k: number, point: number) => number): Float64Array {
  const vols = new Float64Array(grid.logMoneyness.length);
  for (const { years, start, end } of grid.slices) {
    const smile = smileAt(years);
    for (let point = start; point < end; point++) vols[point] = smile(grid.logMoneyness[point], point);
  }
  return vols;
}

/** SSVI (Gatheral and Jacquier, "Arbitrage-free SVI volatility surfaces", 2014), with the freedoms that real slices take. */
export function sviVols(random: Random, regime: Regime, grid: Grid): Float64Array {
  const steepness = random.chance(0.75) ? random.logUniform(0.7, 2.2) : random.logUniform(0.2, 2.5);
  const decay = random.normal(0.03, 0.1);
  const tilt = random.normal(-0.06, 0.1);
  const shift = random.normal(regime.correlation < -0.5 ? 0.1 : 0, 0.15);
  const wing = random.normal(0.08, 0.1);
  const wingTrend = random.normal(-0.02, 0.03);
  return overGrid(grid, (years) => {
    const vol = atTheMoneyVol(regime, years);
    const deviation = vol * Math.sqrt(years);
    const age = Math.log(years / 0.25);
    const rho = Math.tanh(Math.atanh(regime.correlation) * Math.max(0.2, 1 - tilt * age));
    const phi = (steepness * Math.exp(decay * Math.min(age, 1.5))) / Math.sqrt(1 + deviation * deviation);
    const shape = (z: number): number => 1 + rho * phi * z + Math.sqrt((phi * z + rho) ** 2 + 1 - rho * rho);
    return (k) => {
      const z = k / deviation;
      return vol * Math.sqrt(shape(z - shift) / shape(-shift)) * (1 + (z * z) / 9) ** ((wing + wingTrend * age) / 2);
    };
  });
}

const prefixed = <T>(prefix: string, table: Values<string, T>): Values<string, T> =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [prefix + name, value]));
const unprefixed = <T>(prefix: string, table: Values<string, T>): Values<string, T> =>
  Object.fromEntries(
    Object.entries(table).flatMap(([name, value]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), value]] : [],
    ),
  );

/** A fast and a slow variance, with everyday jumps and crashes. Only its cumulant is used. */
const twoFactor: FourierModel = {
  ...heston,
  name: "two-factor",
  parameters: {
    ...prefixed("fast.", heston.parameters),
    ...prefixed("slow.", heston.parameters),
    ...prefixed("small.", JUMP_PARAMETERS),
    ...prefixed("crash.", JUMP_PARAMETERS),
  },
  cumulant: (all, z, t) =>
    [
      ...["fast.", "slow."].map((prefix) => heston.cumulant(unprefixed(prefix, all), z, t)),
      ...["small.", "crash."].map((prefix) => jumpCumulant(unprefixed(prefix, all), z, t)),
    ].reduce((sum, part) => sum.plus(part), Complex.of(0)),
  hasMoment: (all, order, t) =>
    ["fast.", "slow."].every((prefix) => heston.hasMoment?.(unprefixed(prefix, all), order, t)),
};

export function twoFactorVols(random: Random, regime: Regime, grid: Grid): Float64Array {
  const { longVol, frontVol, reversion, correlation } = regime;
  const level = atTheMoneyVol(regime, 0.25);
  const fastShare = random.uniform(0.1, 0.9);
  const factor = (share: number, kappa: number): Values => ({
    v0: share * frontVol ** 2 * random.logUniform(0.7, 1.3),
    kappa,
    theta: share * longVol ** 2 * random.logUniform(0.7, 1.5),
    sigma: level * Math.sqrt(share * (kappa + 1)) * random.logUniform(0.7, 3.5),
    rho: Math.tanh(Math.atanh(correlation) + random.normal(0, 0.25)),
  });
  const smallJumps = random.logUniform(0.5, 40);
  const smallSize = (level * random.uniform(0, 0.6)) / Math.sqrt(smallJumps);
  const crashSize = Math.min(level * random.logUniform(0.6, 4), 1.1);
  const values = {
    ...prefixed("fast.", factor(fastShare, reversion * random.logUniform(1, 6))),
    ...prefixed("slow.", factor(1 - fastShare, random.logUniform(0.1, 3))),
    ...prefixed("small.", {
      lambda: smallJumps,
      jumpMean: smallSize * random.normal(correlation, 0.4),
      jumpVol: smallSize,
    }),
    ...prefixed("crash.", {
      lambda: (random.uniform(0, 0.55) * (level / crashSize)) ** 2,
      jumpMean: crashSize * Math.min(random.normal(1.2 * correlation - 0.1, 0.3), 0.5),
      jumpVol: crashSize * random.uniform(0.3, 0.9),
    }),
  };
  return new ImpliedVols(twoFactor, grid, PRICER_TOLERANCE).compute(toVector(twoFactor, values));
}

/** The model's own vols, at parameters scattered around one of its starts. */
export function modelVols(random: Random, regime: Regime, grid: Grid, model: FourierModel): Float64Array {
  const start = random.pick(model.starts(atTheMoneyVol(regime, 0.25)));
  const vector = Object.entries(model.parameters).map(([name, parameter]) => {
    const value = fromCoordinate(parameter, toCoordinate(parameter, start[name]) + random.normal(0, 0.55));
    return clamp(
      value,
      Math.max(parameter.bounds.min, 0.95 * parameter.domain.min),
      Math.min(parameter.bounds.max, 0.95 * parameter.domain.max),
    );
  });
  return new ImpliedVols(model, grid, PRICER_TOLERANCE).compute(vector);
}
