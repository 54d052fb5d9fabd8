// The figures of one expiry, and the smile that they make.
import { cached, groupBy } from "../../../../core/numerics/lists.ts";
import { median, rounded } from "../../../../core/numerics/statistics.ts";
import { ambiguous, unreadable } from "../../../../core/tables/cells.ts";
import type { QuotedSmile, QuotedVol, QuotedWing } from "../../market.ts";
import { midOf } from "../../quoted-smiles.ts";
import type { Entry } from "../entries.ts";
import type { Reading } from "../reading.ts";
import type { Figure } from "./figures.ts";
import { isWing, type Point } from "./labels.ts";

export type Placed = Figure & { entry: Entry };

/** The vols next to the money are differences from it if they are typically below this share of it. */
const SPREAD_SHARE = 0.5;
/** No smile falls to this share of its highest vol. */
const LOWEST_SHARE = 0.2;
export const DIGITS = 14;

export const ofKind = (figures: readonly Placed[], ...kinds: Point["kind"][]): Placed[] =>
  figures.filter(({ point }) => kinds.includes(point.kind));

export function volOf({ bid, ask, mid, spread, entry }: Placed, unit = 1): QuotedVol {
  const scaled = (value: number): number => rounded(value * unit, DIGITS);
  const between = (a: number, b: number): QuotedVol => ({
    bid: Math.min(scaled(a), scaled(b)),
    ask: Math.max(scaled(a), scaled(b)),
  });
  if (bid !== undefined && ask !== undefined) return between(bid, ask);
  if (mid === undefined) throw unreadable(`Line ${entry.quote.line}: a vol needs a mid, or both a bid and an ask`);
  return spread ? between(mid - spread / 2, mid + spread / 2) : scaled(mid);
}

/** One expiry's figures, each point once. */
export function withoutRepeats(figures: Placed[]): Placed[] {
  return [...groupBy(figures, ({ entry }) => entry.quote.strike).values()].map(([first, ...others]) => {
    const other = others.find((each) => midOf(volOf(each)) !== midOf(volOf(first)));
    if (!other) return first;
    const [line, otherLine] = [first, other].map(({ entry }) => entry.quote.line);
    if (line === otherLine) throw unreadable(`Line ${line} has two vols under the same label: correct the header`);
    throw ambiguous(
      `Lines ${line} and ${otherLine} give two vols for one option: name the column that tells them apart, such as columns.tenor, columns.underlying or columns.date`,
      "columns",
    );
  });
}

/** Less the risk reversals and butterflies that lack their other half or the vol at the money, as thin expiries often do. */
export function withWholeWings(byExpiry: Placed[][], reading: Reading): Placed[][] {
  const structures = (figures: Placed[]): Placed[] => ofKind(figures, "riskReversal", "butterfly");
  const broken = byExpiry.map((figures) => {
    const byDelta = [...groupBy(structures(figures), ({ point }) => point.value).values()];
    return byDelta.filter((wing) => wing.length < 2 || ofKind(figures, "atm").length === 0).flat();
  });
  // If none is whole, a column is missing or misread, and that is refused with its cause.
  if (broken.flat().length === byExpiry.flatMap(structures).length) return byExpiry;
  for (const [first] of broken) if (first) reading.skip("incomplete-wing", first.entry.quote.line);
  return byExpiry
    .map((figures, i) => figures.filter((each) => !broken[i].includes(each)))
    .filter(({ length }) => length > 0);
}

/** Brokers give the vol at the money, and at each offset only what it adds to that. */
export function areSpreadsToAtm(byExpiry: readonly Placed[][]): boolean {
  const shares = byExpiry.flatMap((figures) => {
    const [atm] = ofKind(figures, "atm");
    const [nearest] = ofKind(figures, "offset").sort((a, b) => Math.abs(a.point.value) - Math.abs(b.point.value));
    return atm && nearest ? midOf(volOf(nearest)) / midOf(volOf(atm)) : [];
  });
  return shares.length > 0 && median(shares) < SPREAD_SHARE;
}

export const isOnSecondCurrency = ({ label: { currency } }: Placed, pair = ""): boolean =>
  currency !== undefined && pair.endsWith(currency);

export function smileOf(
  figures: Placed[],
  read: (figure: Placed) => QuotedVol,
  areSpreads: boolean,
  pair: string | undefined,
): QuotedSmile {
  const { expiry, line } = figures[0].entry.quote;
  const atmVol = ofKind(figures, "atm").map(read).at(0);
  const wings = new Map<number, QuotedWing>();
  for (const figure of figures) {
    const { kind, value: delta } = figure.point;
    if (!isWing(kind)) continue;
    // A put on the pair's second currency is a call on its first.
    const isTurned = isOnSecondCurrency(figure, pair);
    const field = isTurned && kind === "putVol" ? "callVol" : isTurned && kind === "callVol" ? "putVol" : kind;
    cached(wings, delta, (): QuotedWing => ({ delta }))[field] = read(figure);
  }
  const offsets = ofKind(figures, "offset").filter(({ point }) => point.value !== 0 || atmVol === undefined);
  const highest = Math.max(...offsets.map((figure) => midOf(read(figure))));
  const byOffset = offsets.map((figure) => {
    const [vol, base] = [read(figure), areSpreads ? midOf(atmVol ?? 0) : 0];
    if (areSpreads ? atmVol === undefined : midOf(vol) <= LOWEST_SHARE * highest) {
      const message = `Line ${figure.entry.quote.line}: these vols are differences from the vol at the money, which the file must give too`;
      throw unreadable(message);
    }
    return {
      offsetBp: figure.point.value,
      vol: typeof vol === "number" ? base + vol : { bid: base + vol.bid, ask: base + vol.ask },
    };
  });
  return { expiry, atmVol, byDelta: [...wings.values()], byOffset, line };
}
