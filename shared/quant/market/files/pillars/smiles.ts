// From one market's figures to its smiles, in the units of the API, and from those to quotes with strikes.
import { groupBy } from "../../../../core/numerics/lists.ts";
import { median, rounded } from "../../../../core/numerics/statistics.ts";
import { InputError, orRefusal } from "../../../../errors.ts";
import { clockAt } from "../../dates.ts";
import { MIN_YEARS } from "../../magnitudes.ts";
import type { PricingMarket, Quote, QuotedVol } from "../../market.ts";
import { conventionsNeeded, isLongDeltaInDoubt, midOf, withStrikes } from "../../quoted-smiles.ts";
import type { Entry } from "../entries.ts";
import type { Reading } from "../reading.ts";
import { checkHoldsVols, checkShiftStated } from "../wording.ts";
import { carryFigure, carryOf, type Known } from "./carry.ts";
import { lackOfRates, rateUnit } from "./carry-columns.ts";
import { askForConventions, askForLongDelta, conventionsIn, swaptionVolType, volUnitOf } from "./conventions.ts";
import { pairIn } from "./currencies.ts";
import { checkWings, checkWingsRead, riskReversalSign } from "./doubts.ts";
import type { Figure, Figures } from "./figures.ts";
import {
  areSpreadsToAtm,
  DIGITS,
  isOnSecondCurrency,
  ofKind,
  type Placed,
  smileOf,
  volOf,
  withoutRepeats,
  withWholeWings,
} from "./placed.ts";

/** The quotes, carry and conventions of one market's entries, whose expiries are set. */
export function marketOfFigures(
  entries: readonly Entry[],
  file: Figures,
  known: Known,
  reading: Reading,
): PricingMarket & { quotes: Quote[] } {
  const { stated } = reading;
  const { asOf, tenor, underlying } = known;
  const clock = clockAt(asOf);
  const placed = entries.map((entry) => ({ ...(file.figureOf.get(entry) as Figure), entry }));
  const live = [...groupBy(placed, ({ entry }) => entry.quote.expiry)].flatMap(([expiry, figures]) => {
    if (clock(expiry, ["expiry"]) >= MIN_YEARS) return [withoutRepeats(figures)];
    reading.skip("expired", figures[0].entry.quote.line);
    return [];
  });
  const byExpiry = withWholeWings(live, reading);
  if (byExpiry.length === 0)
    throw new InputError("too-few-quotes", `Every expiry in the file has passed by ${asOf}`, ["asOf"]);
  const figures = byExpiry.flat();
  const above = file.table.titles.flat();
  const titles = above.join(" ");
  const pair = pairIn(underlying) ?? pairIn(titles);
  const isOfRates = tenor !== undefined || ofKind(figures, "offset").length > 0;

  if (isOfRates) checkHoldsVols(file.table, reading);

  const atms = ofKind(figures, "atm");
  const levels = atms.length > 0 ? atms : ofKind(figures, "putVol", "callVol", "offset", "strike");
  const sizes = (some: Placed[]): number[] => some.map((figure) => midOf(volOf(figure)));
  const volType = isOfRates
    ? swaptionVolType(`${titles} ${file.table.header.join(" ")}`, median(sizes(levels)), reading)
    : stated.volType;
  if (volType !== stated.volType) reading.note(`The vols are ${volType === "normal" ? "normal" : "Black's"}.`);
  const unread = file.source.columns.flatMap(({ header, meaning }) => (meaning === "ignored" ? header : []));
  if (isOfRates && volType !== "normal") checkShiftStated(file.table, [...above, ...unread], reading);
  const kind = volType !== "normal" ? "black" : isOfRates ? "normal-rate" : "normal";
  const unit = volUnitOf(sizes(levels.filter(({ isScaled }) => !isScaled)), kind, pair, reading);
  const skews = ofKind(figures, "riskReversal");
  const isTurned = skews.some((figure) => isOnSecondCurrency(figure, pair));
  const sign = skews.length > 0 ? riskReversalSign([...above, ...file.table.header], isTurned, reading) : 1;
  const read = (figure: Placed): QuotedVol =>
    volOf(figure, (figure.isScaled ? 1 : unit) * (figure.point.kind === "riskReversal" ? sign : 1));

  const struck = ofKind(figures, "strike");
  const strikeUnit = isOfRates && struck.length > 0 ? rateUnit(file.largest.strike, false, reading) : 1;
  const quotes = struck.map((figure): Quote => {
    const [vol, { expiry, line }] = [read(figure), figure.entry.quote];
    const vols = typeof vol === "number" ? { impliedVol: vol } : { bidVol: vol.bid, askVol: vol.ask };
    return { expiry, strike: rounded(figure.point.value * strikeUnit, DIGITS), ...vols, line };
  });
  const { own, ...carry } = carryOf(
    byExpiry,
    file,
    known,
    isOfRates ? quotes.map(({ strike }) => strike) : undefined,
    reading,
  );
  const areSpreads = areSpreadsToAtm(byExpiry);
  if (areSpreads) reading.note("The figures at offsets are added to the vol at the money.");
  const smiles = byExpiry.map((some, i) => ({
    ...smileOf(some, read, areSpreads, pair),
    forward: own[i],
    annuity: carryFigure(some, "annuity", file)?.value,
  }));

  if (reading.options.verify !== false) {
    checkWingsRead(smiles, unread);
    checkWings(smiles);
  }

  const [rows, labels] = [figures.map(({ entry }) => entry.cells), figures.map(({ label }) => label)];
  const conventions = isOfRates
    ? {}
    : conventionsIn({ titles, header: file.table.header, rows, labels }, pair, reading);
  const market = { ...stated, ...carry, ...conventions, asOf, tenor, volType, quotes, smiles };
  const missing = conventionsNeeded(smiles, market);
  if (missing.length > 0) askForConventions(missing, pair);
  if (isLongDeltaInDoubt(market)) askForLongDelta();
  const result = orRefusal(() => withStrikes(market));
  if (result instanceof InputError) throw pair && result.code === "missing-carry" ? lackOfRates(pair, result) : result;
  if (isOfRates && !carry.forwards && !own.some((forward) => forward !== undefined) && result.forwards)
    reading.note("The forward swap rates come from the interest rates, on one curve.");
  if (result.shift !== stated.shift)
    reading.note(`Strikes reach zero, so the shift is ${result.shift}. Normal vols do not depend on it.`);
  return result;
}
