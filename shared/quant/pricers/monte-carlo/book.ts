import { clamp } from "../../../core/numerics/statistics.ts";
import { difference, type Estimate, type Measured } from "./estimate.ts";
import type { Curve } from "./paths.ts";
import type { Payoff } from "./payoff.ts";
import type { Process } from "./process.ts";
import type { Measurement } from "./simulate.ts";

/** Delta and gamma move spot by at most this many standard deviations of its diffusion to expiry. */
const SPOT_BUMP = 0.06;
/** Vega moves the vol by this share of itself. */
const VOL_BUMP = 0.02;
/** The measurements of one instrument with Greeks: as it is, spot up and down, and vol up and down. */
const WITH_GREEKS = 5;

export interface BookMarket extends Curve {
  /** The change in a forward for each unit of today's spot. */
  forwardPerSpot(years: number): number;
  /** Times at which the forward steps, such as those of cash dividends. */
  breaks: readonly number[];
}

export interface SimulatedPrice {
  price: number;
  standardError: number;
  delta?: Estimate;
  gamma?: Estimate;
  vega?: Estimate;
}

/** Instruments that share their paths, and the measurements that their prices and Greeks need. */
export class Book {
  readonly process: Process;
  readonly market: BookMarket;
  readonly payoffs: readonly Payoff[];
  readonly greeks: boolean;
  readonly measurements: Measurement[];
  private readonly spotBumps: number[];
  private readonly volBump: number;

  constructor(process: Process, market: BookMarket, payoffs: readonly Payoff[], greeks = false) {
    this.process = process;
    this.market = market;
    this.payoffs = payoffs;
    this.greeks = greeks;
    this.spotBumps = greeks ? payoffs.map((payoff) => this.spotBump(payoff)) : [];
    this.volBump = VOL_BUMP * Math.max(process.vol, 0.01);

    const volVariants = [this.volBump, -this.volBump].map((shift) => process.shiftVol(shift));
    const curves = new Map<number, Curve>();
    const shifted = (shift: number): Curve => {
      const forward = (years: number): number => market.forward(years) + shift * market.forwardPerSpot(years);
      if (!curves.has(shift)) curves.set(shift, { forward, discount: market.discount });
      return curves.get(shift) as Curve;
    };
    this.measurements = payoffs.flatMap((controlled, index) => {
      const base = { process, curve: market, payoff: controlled };
      if (!greeks) return [base];
      // The terms of a difference go without controls, whose fitted slopes would not cancel.
      const payoff = { ...controlled, controls: [] };
      const bump = this.spotBumps[index];
      return [
        base,
        ...[bump, -bump].map((shift) => ({ process, curve: shifted(shift), payoff })),
        ...volVariants.map((moved) => ({ process: moved, curve: market, payoff })),
      ];
    });
  }

  /** The position among the measurements of an instrument's own price. */
  positionOf(index: number): number {
    return this.greeks ? WITH_GREEKS * index : index;
  }

  /** An instrument's price and Greeks, from all the measurements. */
  price(index: number, measured: readonly Measured[]): SimulatedPrice {
    const position = this.positionOf(index);
    const [base, up, down, volUp, volDown] = measured.slice(position, position + WITH_GREEKS);
    const price = { price: base.value, standardError: base.standardError };
    if (!this.greeks) return price;
    const perSpot = 1 / this.spotBumps[index];
    return {
      ...price,
      delta: difference([up, down], [perSpot / 2, -perSpot / 2]),
      gamma: difference([up, base, down], [perSpot ** 2, -2 * perSpot ** 2, perSpot ** 2]),
      vega: difference([volUp, volDown], [0.5 / this.volBump, -0.5 / this.volBump]),
    };
  }

  /** The work of one path, counted in Heston steps. */
  cost(times: readonly number[]): number {
    const { process, payoffs, greeks } = this;
    const steps = times.length - 1;
    const looks = payoffs.reduce(
      (sum, { dates, continuous }) => sum + 1 + (dates.length + (continuous ? steps : 0)) / 3,
      0,
    );
    return (
      (greeks ? 2 : 1) * process.cost(steps, times[steps]) + (greeks ? WITH_GREEKS : 1) * process.levels.length * looks
    );
  }

  /** A power of two, so that many instruments share their bumped paths. */
  private spotBump({ expiry, kink, edge }: Payoff): number {
    const { market } = this;
    const spreadAt = (years: number): number => Math.sqrt(this.process.diffusion(years));
    // Near an edge, the price bends as sharply as that of a digital on the first date.
    const nearEdge = edge
      ? Math.max(spreadAt(edge.years), Math.abs(Math.log(edge.level / market.forward(0))))
      : Infinity;
    const deviation = clamp(Math.min(spreadAt(expiry), nearEdge), 0.002, 0.5);
    const usual = (SPOT_BUMP * deviation * market.forward(expiry)) / market.forwardPerSpot(expiry);
    const room = kink === undefined ? usual : Math.max(Math.abs(kink - market.forward(0)), usual / 1000);
    return 2 ** Math.floor(Math.log2(Math.min(usual, room)));
  }
}
