// Any calibration's vols as traders quote them.
import { rounded } from "../../core/numerics/statistics.ts";
import { InputError, listed } from "../../errors.ts";
import type { Tools } from "../../quant/calibration/calibrator.ts";
import { type CarryCurve, carryCurve } from "../../quant/market/carry.ts";
import { checkCarry, missingCarry } from "../../quant/market/curves.ts";
import { conventionsOf, deltaConvention, strikeAt, strikeRule } from "../../quant/market/deltas.ts";
import { tenorAsYears } from "../../quant/market/fit-range.ts";
import type { Expiry } from "../../quant/market/surface.ts";
import { marketStrangles } from "../../quant/pricers/smiles/market-strangles.ts";
import { type VarianceSwap, varianceSwaps } from "../../quant/pricers/smiles/variance-swap.ts";
import { VolReader } from "../../quant/pricers/smiles/vol-reader.ts";
import type { Warning } from "../../warnings/catalogue.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { fitDoubts, isQuoted, neighboursAt } from "../pricing/doubts.ts";
import { calibratedSource, FAR_BEYOND, sourceWarnings } from "../pricing/source.ts";
import { LISTED, type Marks, type MarksQuery, type TenorMarks } from "./schemas.ts";

const USUAL_TENORS = "1W 2W 1M 2M 3M 6M 9M 1Y 18M 2Y 3Y 5Y 7Y 10Y 15Y 20Y 30Y".split(" ");
const USUAL_DELTAS = [0.1, 0.25];

type Tenor = Pick<TenorMarks, "tenor" | "years" | "forward">;

const tenorText = (tenor: Expiry): string => (typeof tenor === "number" ? `${rounded(tenor, 3)} years` : tenor);
const known = (value: number): number | undefined => (Number.isFinite(value) ? value : undefined);

/** The usual tenors that need little extrapolation, or else the fitted expiries. */
function usualTenors({ forwards }: Calibration): Expiry[] {
  const [first, last] = [forwards[0].years / FAR_BEYOND, forwards[forwards.length - 1].years * FAR_BEYOND];
  const spanned = USUAL_TENORS.filter(
    (tenor) => Number(tenorAsYears(tenor)) >= first && Number(tenorAsYears(tenor)) <= last,
  );
  return spanned.length > 1 ? spanned : [LISTED];
}

function tenorsOf(calibration: Calibration, carry: CarryCurve, asked = usualTenors(calibration)): Tenor[] {
  if (asked.length === 0) throw new InputError("invalid-request", "Give at least one tenor, such as 3M", "/tenors");
  const tenors = asked.flatMap((tenor, i): Tenor[] => {
    if (tenor === LISTED)
      return calibration.forwards.map(({ expiry, years, forward }) => ({ tenor: expiry, years, forward }));
    const years = carry.years(tenorAsYears(tenor), `/tenors/${i}`);
    const forward = carry.forwardAt(years);
    if (forward === undefined) throw missingCarry("forward", tenor);
    checkCarry(years, forward + (calibration.shift ?? 0));
    return [{ tenor, years, forward }];
  });
  return tenors.sort((a, b) => a.years - b.years).filter(({ years }, i) => years !== tenors[i - 1]?.years);
}

function absentWarnings(tenors: readonly Tenor[], vols: readonly number[][]): Warning[] {
  const places = tenors.flatMap(({ tenor }, i) => (vols[i].some(Number.isNaN) ? tenorText(tenor) : []));
  const message = `Some figures are left out at ${listed(places)}: no strike has that delta, or the model gives no vol there`;
  return places.length > 0 ? [{ code: "marks-absent", message }] : [];
}

function swapWarnings(calibration: Calibration, tenors: readonly Tenor[], swaps: readonly VarianceSwap[]): Warning[] {
  const doubts = fitDoubts(calibration);
  const places = swaps.flatMap(({ vol, wings }, i) => {
    const neighbours = neighboursAt(doubts, tenors[i].years);
    const isHeld = wings.every((logMoneyness) => isQuoted(neighbours, { years: tenors[i].years, logMoneyness }));
    return isHeld || Number.isNaN(vol) ? [] : tenorText(tenors[i].tenor);
  });
  const message = `Over a twentieth of the variance swap at ${listed(places)} lies beyond the fitted strikes, so it rests on the model's own wings`;
  return places.length > 0 ? [{ code: "variance-swap-beyond-quotes", message }] : [];
}

/** A variance swap takes most of the work, so a caller that reads many days and has no use for it may leave it out. */
export type MarksRequest = MarksQuery & { omitsVarianceSwaps?: boolean };

export async function marksOf(calibration: Calibration, query: MarksRequest, tools: Tools): Promise<Marks> {
  const { id, underlying, asOf, model, volType, shift = 0 } = calibration;
  const { deltas = USUAL_DELTAS, moneyness = [] } = query;
  const conventions = conventionsOf(query, calibration);
  const isNormal = volType === "normal";
  const source = await calibratedSource(calibration, undefined, tools);
  const carry = carryCurve(source.market, source.expiries);
  const reader = new VolReader(source, { shift, isNormal, forwardAt: carry.forwardAt }, tools);
  const tenors = tenorsOf(calibration, carry, query.tenors);

  // Each tenor's columns: at the money, a put and a call for each delta, each moneyness, and last the forward.
  const pillars = tenors.flatMap((tenor) => {
    const convention = deltaConvention(carry, tenor.years, isNormal, conventions);
    const named = ["atm" as const, ...deltas.flatMap((delta) => [-delta, delta])];
    const rules = [
      ...named.map((delta) => strikeRule(convention, delta, conventions.atmType)),
      ...[...moneyness, 1].map((ratio) => () => Math.log(ratio)),
    ];
    return rules.map((logMoneynessAt) => ({ ...tenor, logMoneynessAt }));
  });
  const solved = await reader.solve(pillars);
  const found = await reader.vols(pillars.map((pillar, i) => ({ ...pillar, k: solved[i] })));
  const width = pillars.length / tenors.length;
  const [ks, vols] = [solved, found].map((all) => tenors.map((_, row) => all.slice(row * width, (row + 1) * width)));
  const points = pillars.flatMap(({ years }, i) => (Number.isNaN(found[i]) ? [] : { years, logMoneyness: solved[i] }));
  const horizon = tenors[tenors.length - 1].years;
  const warnings = [...reader.warnings, ...absentWarnings(tenors, vols), ...sourceWarnings(source, horizon, points)];

  const strangles =
    conventions.butterfly === "market"
      ? await marketStrangles(
          reader,
          tenors.flatMap((tenor, row) => {
            const convention = deltaConvention(carry, tenor.years, isNormal, conventions);
            return deltas.map((delta) => ({ ...tenor, convention, delta, start: vols[row][0] }));
          }),
        )
      : undefined;
  const atForward = tenors.map((tenor, row) => ({ ...tenor, vol: vols[row][width - 1] }));
  const swaps = isNormal || shift !== 0 || query.omitsVarianceSwaps ? [] : await varianceSwaps(reader, atForward);
  warnings.push(...swapWarnings(calibration, tenors, swaps));
  const data = tenors.map((tenor, row): TenorMarks => {
    const { years, forward, vol } = atForward[row];
    const before = atForward[row - 1] ?? { years: 0, vol: 0 };
    const strike = (column: number): number | undefined => known(strikeAt(forward, ks[row][column], shift));
    const [atmVol, ...others] = vols[row];
    return {
      ...tenor,
      atmStrike: strike(0),
      atmVol: known(atmVol),
      forwardVol: known(Math.sqrt((vol * vol * years - before.vol ** 2 * before.years) / (years - before.years))),
      varianceSwapVol: known(swaps[row]?.vol),
      byDelta: deltas.map((delta, i) => {
        const [put, call] = [others[2 * i], others[2 * i + 1]];
        return {
          delta,
          putStrike: strike(2 * i + 1),
          putVol: known(put),
          callStrike: strike(2 * i + 2),
          callVol: known(call),
          riskReversal: known(call - put),
          butterfly: known((strangles?.[row * deltas.length + i] ?? (call + put) / 2) - atmVol),
        };
      }),
      byMoneyness: moneyness.map((ratio, i) => {
        return {
          moneyness: ratio,
          strike: (forward + shift) * ratio - shift,
          vol: known(others[2 * deltas.length + i]),
        };
      }),
    };
  });
  const { spot, tenor } = calibration;
  return { calibrationId: id, underlying, asOf, model, volType, spot, tenor, ...conventions, data, warnings };
}
