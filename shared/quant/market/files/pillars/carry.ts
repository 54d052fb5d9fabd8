import { rounded } from "../../../../core/numerics/statistics.ts";
import { isBlank, unreadable } from "../../../../core/tables/cells.ts";
import { clockAt } from "../../dates.ts";
import type { PricingMarket } from "../../market.ts";
import { midOf } from "../../quoted-smiles.ts";
import { carryInFile } from "../file-carry.ts";
import { saysPercent } from "../meanings.ts";
import type { Reading } from "../reading.ts";
import { isForwardPoints, outrightFrom, rateUnit, unitBesideStrikes } from "./carry-columns.ts";
import { checkForwards } from "./doubts.ts";
import type { Figures } from "./figures.ts";

import { DIGITS, ofKind, type Placed, volOf } from "./placed.ts";

export type Known = Pick<PricingMarket, "tenor"> & { underlying: string; asOf: string };

/** An expiry's forward or annuity, from a column beside its vols or from a figure of its own. */
export function carryFigure(
  figures: Placed[],
  kind: "forward" | "annuity" | "points",
  { layout, table }: Figures,
): { value: number; isScaled: boolean } | undefined {
  const [own] = kind === "points" ? [] : ofKind(figures, kind);
  if (own) return { value: midOf(volOf(own)), isScaled: own.isScaled };
  const at = kind === "points" ? table.header.findIndex(isForwardPoints) : (layout.sides[0].at[kind] ?? -1);
  const { cells, quote } = figures.find(({ entry }) => !isBlank(entry.cells[at]))?.entry ?? {};
  if (!cells) return undefined;
  const value = layout.readNumber(cells[at]) as number;
  if (Number.isNaN(value)) throw unreadable(`Line ${quote?.line}: the ${kind} is not a number`);
  return { value, isScaled: cells[at].includes("%") };
}

/** The factor that makes decimals of a file's bare forward swap rates. `strikes` are one market's, as decimals. */
function swapRateUnit({ largest, layout, table }: Figures, strikes: readonly number[], reading: Reading): number {
  const isHeadedPercent = saysPercent(table.header[layout.sides[0].at.forward ?? -1]) && table.sheet === undefined;
  if (strikes.length === 0) return rateUnit(largest.forward, isHeadedPercent, reading);
  const bareStrike = largest.strike * rateUnit(largest.strike, false, reading);
  const areStrikesDecimals = bareStrike > 0 && bareStrike === largest.strike;
  const largestStrike = strikes.reduce((most, strike) => Math.max(most, Math.abs(strike)), bareStrike);
  return unitBesideStrikes(largest.forward, largestStrike, isHeadedPercent && !areStrikesDecimals);
}

/** The spot, the rates, and each expiry's own forward if the file has one and the caller states none. */
export function carryOf(
  byExpiry: Placed[][],
  file: Figures,
  known: Known,
  strikes: number[] | undefined,
  reading: Reading,
): PricingMarket & { own: (number | undefined)[] } {
  const { stated } = reading;
  const { layout, table } = file;
  const isStated =
    stated.forwards ??
    ((stated.rate ?? stated.rateCurve) !== undefined && stated.dividendYield !== undefined && !strikes);
  const [outrights, points] = (["forward", "points"] as const).map((kind) =>
    byExpiry.map((figures) => (isStated ? undefined : carryFigure(figures, kind, file))),
  );
  const hasOwn = [...outrights, ...points].some(Boolean);
  // With a yield, the general reader gives the file's rates and leaves its forwards.
  const asked = hasOwn ? { ...reading, stated: { ...stated, dividendYield: 0 } } : reading;
  const entries = byExpiry.flat().map(({ entry }) => entry);
  const {
    spot,
    forwards = stated.forwards,
    rateCurve = stated.rateCurve,
  } = carryInFile(entries, layout, table, known.asOf, file.titles.spot, asked);
  const unit = strikes && outrights.some((each) => each && !each.isScaled) ? swapRateUnit(file, strikes, reading) : 1;
  const gaps = outrights.filter((outright, i) => !outright && !points[i]).length;
  if (hasOwn)
    reading.note(
      `Forwards come from the file${gaps > 0 ? `, and are interpolated at the ${gaps} of its expiries that have none` : ""}.`,
    );
  const own = outrights.map((outright, i) =>
    outright
      ? rounded(outright.value * (outright.isScaled ? 1 : unit), DIGITS)
      : points[i] && outrightFrom(points[i].value, spot, known.underlying.toUpperCase()),
  );
  if (!strikes && spot !== undefined && reading.options.verify !== false) {
    const clock = clockAt(known.asOf);
    const dated = own.flatMap((forward, i) =>
      forward === undefined ? [] : { forward, years: clock(byExpiry[i][0].entry.quote.expiry, ["expiry"]) },
    );
    checkForwards(dated, spot, !outrights.some(Boolean));
  }
  return { spot, forwards, rateCurve, own };
}
