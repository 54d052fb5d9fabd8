// Walks sold options along a history, each hedged within a band. Amounts are shares of the spot at which the option is struck.
import { normalCdf, normalDensity } from "../../../core/numerics/normal.ts";
import { clamp } from "../../../core/numerics/statistics.ts";
import type { OptionType } from "../../market/market.ts";
import type { Floats, Outputs } from "../objective.ts";

export interface HedgingTerms {
  price: string;
  type: OptionType;
  strikeRatio: number;
  rows: number;
  cost: number;
  riskAversion: number;
}

/** Of the simple return from one row to the next. */
export interface Moments {
  drift: number;
  vol: number;
}

/** The rows whose returns make the input `recentVol`. */
export const RECENT_ROWS = 20;
/** No hedge of one option holds more, whatever a formula gives on new data. */
const MAX_HOLDING = 2;
/** Past so many deviations from the strike, delta is 0 or 1, and the input `moneyness` stops growing. */
const MAX_MONEYNESS = 5;
/**
 * A band that is watched once a row acts as one wider by this many deviations of delta's move, −ζ(½) / √(2π), so it is
 * set that much narrower: Broadie, Glasserman and Kou, "A continuity correction for discrete barrier options" (1997).
 */
const OVERSHOOT = 0.5826;

/** Each row's spot, and that of the next row, as shares of the spot at which the row's option was struck. */
function spotsOf(returns: Float64Array, rows: number, drift: number): { spots: Float64Array; nextSpots: Float64Array } {
  const [spots, nextSpots] = [new Float64Array(returns.length), new Float64Array(returns.length)];
  for (let row = 0; row < returns.length; row++) {
    spots[row] = row % rows === 0 ? 1 : nextSpots[row - 1];
    nextSpots[row] = (spots[row] * Math.exp(returns[row + 1] ?? 0)) / (1 + drift);
  }
  return { spots, nextSpots };
}

/** The band's half-width: Whalley and Wilmott, "An asymptotic analysis of an optimal hedging model for option pricing with transaction costs" (1997). */
function whalleyWilmott({ cost, riskAversion }: HedgingTerms, spot: number, gamma: number): number {
  return Math.cbrt((1.5 * cost * spot * gamma * gamma) / riskAversion);
}

function inputsOf(
  terms: HedgingTerms,
  returns: Float64Array,
  spots: Float64Array,
  vol: number,
): Record<string, Float64Array> {
  const { type, strikeRatio, rows } = terms;
  const [moneyness, timeLeft, delta, gamma, band, recentVol] = Array.from(
    { length: 6 },
    () => new Float64Array(spots.length),
  );
  let squares = 0;
  for (let row = 0; row < spots.length; row++) {
    const left = rows - (row % rows);
    const deviation = vol * Math.sqrt(left);
    const d1 = Math.log(spots[row] / strikeRatio) / deviation + deviation / 2;
    const curvature = normalDensity(d1) / (spots[row] * deviation);
    moneyness[row] = clamp(d1, -MAX_MONEYNESS, MAX_MONEYNESS);
    timeLeft[row] = left / rows;
    delta[row] = type === "call" ? normalCdf(d1) : -normalCdf(-d1);
    gamma[row] = curvature * vol * Math.sqrt(rows);
    band[row] = Math.max(whalleyWilmott(terms, spots[row], curvature) - OVERSHOOT * curvature * spots[row] * vol, 0);
    squares += returns[row] ** 2 - (returns[row - RECENT_ROWS] ?? 0) ** 2;
    recentVol[row] = Math.sqrt(Math.max(squares, 0) / RECENT_ROWS) / vol;
  }
  return { moneyness, timeLeft, delta, gamma, band, recentVol };
}

/** The options of one stretch, and what it costs to hedge each within a band. */
export class Hedger {
  readonly inputs: Record<string, Float64Array>;
  /** What is held at each row, of the options last walked. */
  readonly holdings: Float64Array;
  /** The value that the last option's hedge traded. */
  traded = 0;
  /** What it gained by holding more or less than delta. Where prices cannot be foreseen, the mean of this is zero. */
  windfall = 0;
  private readonly spots: Float64Array;
  private readonly nextSpots: Float64Array;
  private readonly terms: HedgingTerms;
  private readonly vol: number;

  constructor(terms: HedgingTerms, returns: Float64Array, { drift, vol }: Moments) {
    ({ spots: this.spots, nextSpots: this.nextSpots } = spotsOf(returns, terms.rows, drift));
    this.terms = terms;
    this.vol = vol;
    this.inputs = inputsOf(terms, returns, this.spots, vol);
    this.holdings = new Float64Array(returns.length);
  }

  /** The half-widths of the textbook's band, which is made for hedging in continuous time. */
  whalleyWilmottBand(): Float64Array {
    const { terms, spots, inputs, vol } = this;
    return inputs.gamma.map((scaled, row) => whalleyWilmott(terms, spots[row], scaled / (vol * Math.sqrt(terms.rows))));
  }

  /** The payoff and the costs, less the hedge's gains, of the option struck at `first` and hedged up to `end`. */
  loss(centres: Floats, widths: Floats, first: number, end = first + this.terms.rows): number {
    const { spots, nextSpots, holdings, terms } = this;
    const { delta } = this.inputs;
    let [held, gains, traded, windfall] = [0, 0, 0, 0];
    for (let row = first; row < end; row++) {
      const centre = clamp(centres[row], -MAX_HOLDING, MAX_HOLDING);
      // Where trades are free a band can only fit noise.
      const width = Math.max(terms.cost > 0 ? widths[row] : 0, 0);
      const next = clamp(held, centre - width, centre + width);
      traded += spots[row] * Math.abs(next - held);
      gains += next * (nextSpots[row] - spots[row]);
      windfall += (next - delta[row]) * (nextSpots[row] - spots[row]);
      held = holdings[row] = next;
    }
    this.traded = traded;
    this.windfall = windfall;
    const exercise = nextSpots[end - 1] - terms.strikeRatio;
    return Math.max(terms.type === "call" ? exercise : -exercise, 0) + terms.cost * traded - gains;
  }

  /**
   * The slopes of `ofLoss` × loss + `ofWindfall` × windfall, for an option as it was last walked. A trade's effect lasts
   * until the next.
   */
  differentiate(
    { values: [centres, widths] }: Outputs,
    first: number,
    ofLoss: number,
    ofWindfall: number,
    [ofCentre, ofWidth]: readonly Floats[],
  ): void {
    const { spots, nextSpots, holdings, terms } = this;
    let ofHolding = 0;
    for (let row = first + terms.rows - 1; row >= first; row--) {
      const side = Math.sign(holdings[row] - (row === first ? 0 : holdings[row - 1]));
      const charge = ofLoss * side * terms.cost * spots[row];
      ofHolding += (ofWindfall - ofLoss) * (nextSpots[row] - spots[row]);
      const slope = side === 0 ? 0 : ofHolding + charge;
      ofCentre[row] = Math.abs(centres[row]) <= MAX_HOLDING ? slope : 0;
      ofWidth[row] = terms.cost > 0 && widths[row] >= 0 ? -side * slope : 0;
      if (side !== 0) ofHolding = -charge;
    }
  }
}
