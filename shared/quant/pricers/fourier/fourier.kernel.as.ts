// Prices one expiry. Panels march along the contour Re z = α, each as wide as the tolerance allows, until what is
// left is negligible. Channel 0 is the price; each further channel is the integrand times a multiplier, such as a
// derivative of the cumulant.

import { add, exp, log, mulAdd, scale, splat, sub, where } from "../../../core/numerics/simd.as";
import { impliedTotalVol, logVega, normalisedBlack, totalVolGuess } from "../../market/black.as";
import { coefficientSize, expand, integratePanel } from "./filon.as";
import {
  climbsSteeply,
  DIFFERENCE,
  envelopeAt,
  INTEGRAND,
  Link,
  link,
  MAX_CHANNELS,
  sample,
  sizeAt,
  subtractBlack,
} from "./integrand.as";
import { multiply, run } from "./program.as";

export { LINKS, MAX_CHANNELS } from "./integrand.as";
export { CODE, fill, MAX_REGISTERS, REGISTERS, run } from "./program.as";

export const CAPACITY: i32 = 512;
const STRIDE: usize = 512 * 8;
export const LOG_MONEYNESS = memory.data(CAPACITY * 8, 16);
export const TOTAL_VOLS = memory.data(CAPACITY * 8, 16);
/** What turns a change in a sum into a change in total vol. */
export const PER_VEGA = memory.data(CAPACITY * 8, 16);
/** A row for each channel. A normalised price is its sum times exp(K(α) + (1/2 − α)k). */
export const SUMS = memory.data(MAX_CHANNELS * CAPACITY * 8, 16);
/** The error allowed on each panel, for the channels that govern the panels. */
export const TOLERANCES = memory.data(MAX_CHANNELS * 8, 16);
const COEFFICIENTS = memory.data(MAX_CHANNELS * 256, 16);
const PRODUCT = memory.data(256, 16);

const MAX_PANELS = 20000;
const ROUNDING: f64 = 2e-16;
const LAST_NODE: usize = 15;
/** The gap between nodes 11 and 15, as a share of a panel's width. */
const LAST_NODES_APART: f64 = 0.266;
/** The terms left out of a panel are at most this share of its last two, and at least the other. The tests check the estimate. */
const TAIL_DISCOUNT: f64 = 0.15;
const LEAST_DISCOUNT: f64 = 0.001;
/** Past this variance·u², Black's integrand has fallen by exp(−45) and is not worth subtracting. */
const CONTROL_EXTINCT: f64 = 90;
/** A last panel reaches this much further than it should need to, which is cheaper than one more panel. */
const OVERREACH: f64 = 1.3;
/** Sums with a smaller error than this need Black's formula at full precision. */
const EXACT_BELOW: f64 = 1e-13;

/** The number of panels that the latest integral sampled. */
export let panels: i32 = 0;

/* @inline */ function scalarLog(x: f64): f64 {
  return f64x2.extract_lane(log(splat(x)), 0);
}

function expandChannel(channel: i32): void {
  multiply(PRODUCT, INTEGRAND, link(Link.FirstMultiplier + channel - 1));
  expand(COEFFICIENTS + channel * 256, PRODUCT);
}

/* @inline */ function multiplierAt(channel: i32, node: usize): f64 {
  return channel === 0 ? 1 : sizeAt(link(Link.FirstMultiplier + channel - 1), node);
}

/** The error of a panel of unit width: its last coefficients, discounted by how fast they were falling. */
function expansionError(channel: i32): f64 {
  const tail = coefficientSize(COEFFICIENTS + channel * 256, 14);
  const decay = tail / (coefficientSize(COEFFICIENTS + channel * 256, 8) + 1e-300);
  return tail * max(LEAST_DISCOUNT, min(TAIL_DISCOUNT * decay, TAIL_DISCOUNT));
}

/** The error in a channel's values that rounding alone explains. */
function roundingError(channel: i32, logLevel: f64): f64 {
  const cumulant = link(Link.CumulantResult);
  let worst: f64 = 0;
  for (let node: usize = 0; node <= LAST_NODE; node += 5) {
    worst = max(worst, sizeAt(INTEGRAND, node) * multiplierAt(channel, node) * (1 + sizeAt(cumulant, node)));
  }
  return ROUNDING * worst * (1 + abs(logLevel));
}

/**
 * Fills SUMS for `count` strikes and returns an estimate of the error in channel 0, or Infinity if the integral does
 * not settle. The first `governing` channels set the panels. A positive `blackVariance` is that of the control.
 */
export function integrate(
  count: i32,
  channels: i32,
  governing: i32,
  alpha: f64,
  logLevel: f64,
  blackVariance: f64,
  firstWidth: f64,
): f64 {
  const bytes = <usize>count * 8;
  for (let channel: usize = 0; channel < <usize>channels; channel++) {
    for (let at: usize = 0; at < bytes; at += 16) v128.store(SUMS + channel * STRIDE + at, splat(0));
  }
  const tolerance = load<f64>(TOLERANCES);
  let start: f64 = 0;
  let width = firstWidth;
  let error: f64 = 0;
  for (panels = 1; panels <= MAX_PANELS; panels++) {
    const half = width / 2;
    const drift = sample(alpha, start + half, half, logLevel);
    const controlled = blackVariance > 0 && blackVariance * start * start < CONTROL_EXTINCT;
    if (controlled) subtractBlack(blackVariance, drift * half);
    expand(COEFFICIENTS, controlled ? DIFFERENCE : INTEGRAND);
    if (governing > 1) run(link(Link.Multipliers));

    // How far the worst governing channel is over its tolerance.
    let excess: f64 = 0;
    for (let channel = 0; channel < governing; channel++) {
      if (channel > 0) expandChannel(channel);
      const allowed = max(load<f64>(TOLERANCES + channel * 8) / width, 4 * roundingError(channel, logLevel));
      excess = max(excess, expansionError(channel) / allowed);
    }
    if (Number.isNaN(excess)) return Infinity;
    if (excess <= 1 && climbsSteeply() && envelopeAt(0, logLevel) * width > tolerance) excess = 2;
    if (excess > 1) {
      // The further over its tolerance, the more the panel is narrowed.
      width *= excess > 1e3 ? 0.25 : excess > 10 ? 0.4 : 0.6;
      continue;
    }

    if (governing === 1 && channels > 1) run(link(Link.Multipliers));
    for (let channel = governing; channel < channels; channel++) expandChannel(channel);
    for (let at: usize = 0; at < bytes; at += 16) {
      integratePanel(
        SUMS + at,
        STRIDE,
        COEFFICIENTS,
        channels,
        v128.load(LOG_MONEYNESS + at),
        start + half,
        half,
        drift,
      );
    }
    error += width * expansionError(0);
    start += width;

    // The integrand falls at least as 1/u², so the rest of the integral is at most its present size times u.
    let reach: f64 = 0;
    for (let channel = 0; channel < governing; channel++) {
      reach = max(reach, (multiplierAt(channel, LAST_NODE) * start) / Math.PI / load<f64>(TOLERANCES + channel * 8));
    }
    let rest = max(sizeAt(INTEGRAND, LAST_NODE), controlled ? sizeAt(DIFFERENCE, LAST_NODE) : 0);
    if (rest * reach <= 1) rest = max(rest, envelopeAt(LAST_NODE, logLevel));
    if (rest * reach <= 1) return error + (rest * start) / Math.PI;

    // Reach no further than the present rate of decay says is needed.
    const cumulant = link(Link.CumulantResult);
    const fall = (load<f64>(cumulant, 88) - load<f64>(cumulant, 120)) / (LAST_NODES_APART * width);
    const needed = fall > 0 ? (OVERREACH * scalarLog(rest * reach)) / fall : Infinity;
    width = min(min(3 * start, width * (excess < 0.01 ? 6 : 3)), max(needed, 0.5 * width));
  }
  return Infinity;
}

/** A sum that is lost in its error is taken at that error, which bounds its vol from above. */
/* @inline */ function priceAt(at: usize, error: f64): v128 {
  const sum = v128.load(SUMS + at);
  return where(f64x2.gt(sum, splat(10 * error)), sum, splat(min(10 * error, 1e-6) + 1e-300));
}

/**
 * Adds the control's price to channel 0 and turns it into total vols. A price that does not stand clear of `error`
 * gets an infinite PER_VEGA.
 */
export function invert(count: i32, alpha: f64, logLevel: f64, blackVariance: f64, error: f64, lastStep: f64): void {
  const isExact = error < EXACT_BELOW;
  const bytes = <usize>count * 8;
  if (blackVariance > 0) {
    const totalVol = splat(Math.sqrt(blackVariance));
    const unscale = exp(splat(-logLevel));
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(
        SUMS + at,
        mulAdd(normalisedBlack(v128.load(LOG_MONEYNESS + at), totalVol, isExact), unscale, v128.load(SUMS + at)),
      );
    }
  }
  // A loop of its own, so that the guesses for several pairs are under way at once.
  for (let at: usize = 0; at < bytes; at += 16) {
    const k = v128.load(LOG_MONEYNESS + at);
    v128.store(TOTAL_VOLS + at, totalVolGuess(k, priceAt(at, error), add(scale(k, 0.5 - alpha), splat(logLevel))));
  }
  for (let at: usize = 0; at < bytes; at += 16) {
    const k = v128.load(LOG_MONEYNESS + at);
    const logScale = add(scale(k, 0.5 - alpha), splat(logLevel));
    const clear = f64x2.gt(v128.load(SUMS + at), splat(10 * error));
    const totalVol = impliedTotalVol(k, priceAt(at, error), logScale, v128.load(TOTAL_VOLS + at), lastStep, isExact);
    v128.store(TOTAL_VOLS + at, totalVol);
    v128.store(PER_VEGA + at, where(clear, exp(sub(logScale, logVega(k, totalVol))), splat(Infinity)));
  }
}
