// How a file's vols are quoted: what the caller states, else what its columns, titles and labels say. The rest is asked for.
import { median } from "../../../../core/numerics/statistics.ts";
import { ambiguous, isBlank, quoted, someOf } from "../../../../core/tables/cells.ts";
import { isLessPremium } from "../../deltas.ts";
import {
  ATM_TYPES,
  BUTTERFLY_TYPES,
  type Conventions,
  DELTA_TYPES,
  type DeltaType,
  type PricingMarket,
} from "../../market.ts";
import { type ConventionName, LONG_DELTA_DOUBT, NEVER_FORWARD_DELTA } from "../../quoted-smiles.ts";
import { BASIS_POINT } from "../../swaps.ts";
import type { Reading } from "../reading.ts";
import { usualDeltaType } from "./currencies.ts";
import type { Label } from "./labels.ts";

const ANSWERS: Record<ConventionName, readonly string[]> = {
  deltaType: DELTA_TYPES,
  atmType: ATM_TYPES.toReversed(),
  butterfly: BUTTERFLY_TYPES,
};
/** The header of a column that gives a convention, and the words that would lead to it in a title. */
const COLUMNS: Record<ConventionName, [header: RegExp, lead: string]> = {
  deltaType: [/^delta ?(type|conv\w*)$/, "delta type"],
  atmType: [/^atm ?(type|conv\w*)$/, "atm type"],
  butterfly: [/^(butterfly|fly|bf|strangle) ?(type|conv\w*)$/, "butterfly"],
};
const UNITS = { decimal: 1, percent: 0.01, bp: BASIS_POINT };
/** A typical Black vol above the second is in percent, and one below the first a decimal. Between lie coins and pegs. */
const [BLACK_DECIMAL, BLACK_PERCENT] = [0.5, 3];
/** A rate's normal vol is a decimal up to the first, percent up to the second, and basis points above the third. */
const [NORMAL_DECIMAL, NORMAL_PERCENT, NORMAL_BP] = [0.05, 3, 10];
const PEGGED = /HKD|SAR|AED|EURDKK/;

/** The one of several patterns that a text matches. */
function onlyMatch<Name extends string>(text: string, patterns: Record<Name, RegExp>): Name | undefined {
  const names = (Object.keys(patterns) as Name[]).filter((name) => patterns[name].test(text));
  return names.length === 1 ? names[0] : undefined;
}

function deltaTypeIn(text: string, pair: string | undefined): DeltaType | undefined {
  const basis = onlyMatch(text, {
    spot: /spot (premium |pa )?(adjusted )?delta|delta( type| convention)? spot/,
    forward: /(forward|fwd) (premium |pa )?(adjusted )?delta(?! neutral)|delta( type| convention)? (forward|fwd)/,
  });
  if (!basis) return undefined;
  if (/unadjusted|(not|non|no|without|ex|excl\w*) prem|prem\w* (\w+ )?(excl|no\b|false)/.test(text)) return basis;
  if (/prem\w* (adj|incl)|(incl\w*|with|spot|forward) prem|\bpa\b/.test(text)) return `${basis}-premium`;
  // Desks say "spot delta" loosely of pairs whose delta is always less the premium.
  return /prem/.test(text) || (pair && usualDeltaType(pair) !== "spot") ? undefined : basis;
}

const plainWords = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]+/g, " ");

function conventionsInText(text: string, labels: readonly Label[], pair: string | undefined): Conventions {
  const labelled = <Name extends "atmType" | "butterfly">(name: Name): Label[Name] =>
    labels.find((label) => label[name])?.[name];
  return {
    deltaType: deltaTypeIn(text, pair),
    atmType:
      labelled("atmType") ??
      onlyMatch(text, {
        "delta-neutral": /delta neutral|\bdns\b|zero delta/,
        forward: /\batmf\b|atm( type)? (forward|fwd)(?! delta)/,
      }),
    butterfly:
      labelled("butterfly") ??
      onlyMatch(text, {
        smile: /smile (strangle|fly|butterfl)|butterfly smile/,
        market: /(market|broker)s? (strangle|fly|butterfl)|butterfly market/,
      }),
  };
}

export const isConventionHeader = (header: string): boolean =>
  Object.values(COLUMNS).some(([pattern]) => pattern.test(plainWords(header).trim()));

/** One market's rows, and what stands above them. */
interface Wording {
  titles: string;
  header: readonly string[];
  rows: readonly string[][];
  labels: readonly Label[];
}

function inColumn(name: ConventionName, { header, rows }: Wording, pair: string | undefined): string | undefined {
  const [pattern, lead] = COLUMNS[name];
  const at = header.findIndex((cell) => pattern.test(plainWords(cell).trim()));
  const cells = [...new Set(rows.map((row) => row[at]).filter((cell) => !isBlank(cell)))];
  const answers = cells.map((cell) => {
    const words = plainWords(cell).trim();
    return (
      ANSWERS[name].find((answer) => plainWords(answer) === words) ??
      conventionsInText(`${lead} ${words}`, [], pair)[name]
    );
  });
  if (answers.every((answer) => answer && answer === answers[0])) return answers[0];
  const more = name === "deltaType" ? ", and forwardDeltaAfter if long expiries use the forward delta" : "";
  const message = `The column ${quoted(header[at])} says ${someOf(cells)}, which is not one convention: set ${name}${more}`;
  throw ambiguous(message, name, ANSWERS[name]);
}

export function conventionsIn(wording: Wording, pair: string | undefined, reading: Reading): Conventions {
  const above = conventionsInText(plainWords(wording.titles), wording.labels, pair);
  const said = (Object.keys(ANSWERS) as ConventionName[])
    .filter((name) => !reading.stated[name])
    .map((name) => [name, inColumn(name, wording, pair) ?? above[name]])
    .filter(([, answer]) => answer);
  for (const [name, answer] of said) reading.note(`By the file's own words, ${name} is ${answer}.`);
  return Object.fromEntries(said);
}

export function askForLongDelta(): never {
  const never = { label: "Spot delta at every expiry", parameters: { forwardDeltaAfter: NEVER_FORWARD_DELTA } };
  throw ambiguous(LONG_DELTA_DOUBT, "forwardDeltaAfter", ["1Y", "2Y", never]);
}

/** A `deltaType` that is stated for a file of several pairs cannot be meant for both EURUSD and USDJPY. */
export function checkSharedDelta(pair: string | undefined, { stated: { deltaType, underlying } }: Reading): void {
  if (!pair || !deltaType || underlying || isLessPremium(deltaType) === isLessPremium(usualDeltaType(pair))) return;
  throw ambiguous(
    `${pair} is usually quoted by ${usualDeltaType(pair)} delta, and deltaType is ${deltaType} for every pair: set underlying to read one pair at a time, or give the file a column "Delta type" in place of deltaType`,
    "underlying",
    [pair],
  );
}

/** Asks for all that is missing at once. A pair's usual delta is offered and never assumed, since screens can be set otherwise. */
export function askForConventions(missing: readonly ConventionName[], pair: string | undefined): never {
  const [first] = missing;
  const usual =
    pair && first === "deltaType"
      ? `. ${pair} is usually quoted by ${usualDeltaType(pair)} delta, with forwardDeltaAfter=1Y`
      : "";
  const settings = missing.map((name) => `${name} (${ANSWERS[name].join(", ")})`).join(", and ");
  throw ambiguous(
    `The file does not say how its vols by delta are quoted: set ${settings}${usual}`,
    first,
    ANSWERS[first],
  );
}

export const volTypeIn = (text: string): PricingMarket["volType"] =>
  onlyMatch(plainWords(text).replace(/log normal/g, "lognormal"), {
    normal: /\bnormal|bachelier|\bbp ?vol|\bnvol|vols? (in )?bp/,
    black: /lognormal|black/,
  });

/** Swaptions are quoted in both kinds, and 45 may be basis points or percent. `typical` is a vol as the file has it. */
export function swaptionVolType(text: string, typical: number, { stated, options }: Reading): PricingMarket["volType"] {
  const known = stated.volType ?? volTypeIn(text) ?? (options.volUnit === "bp" ? "normal" : undefined);
  if (known) return known;
  if (typical < NORMAL_DECIMAL) return "normal";
  if (typical < BLACK_DECIMAL && options.volUnit !== "percent" && stated.shift !== undefined) return "black";
  const message = `The vols, about ${Number(typical.toPrecision(3))}, may be normal or Black's: set volType to normal or black`;
  throw ambiguous(message, "volType", ["normal", "black"]);
}

/** The factor that makes decimals of vols that have no percent sign. */
export function volUnitOf(
  vols: readonly number[],
  kind: "black" | "normal-rate" | "normal",
  pair: string | undefined,
  reading: Reading,
): number {
  const typical = median(vols);
  function inferred(): keyof typeof UNITS {
    // Where the vols have percent signs, differences that have none are in percent too.
    if (vols.length === 0) return "percent";
    if (kind === "normal") return "decimal";
    if (kind === "normal-rate" && typical > NORMAL_PERCENT && typical <= NORMAL_BP) {
      const message = `The normal vols, about ${typical}, may be for a day: make them annual, or else set volUnit`;
      throw ambiguous(message, "volUnit", ["bp", "percent"]);
    }
    if (kind === "normal-rate") return typical > NORMAL_BP ? "bp" : typical > NORMAL_DECIMAL ? "percent" : "decimal";
    if (typical > (pair ? (PEGGED.test(pair) ? NORMAL_DECIMAL : BLACK_DECIMAL) : BLACK_PERCENT)) return "percent";
    if (typical <= BLACK_DECIMAL) return "decimal";
    throw ambiguous(`The vols, about ${typical}, may be decimals or percent: set volUnit`, "volUnit", [
      "percent",
      "decimal",
    ]);
  }
  const unit = reading.options.volUnit ?? inferred();
  if (unit !== "decimal" && vols.length > 0) reading.note(`Vols are in ${unit}.`);
  return UNITS[unit];
}
