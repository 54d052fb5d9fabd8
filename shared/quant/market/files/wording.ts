// What a file's titles and headers say of its strikes and vols, where the numbers alone could not show it.
import { ambiguous, quoted } from "../../../core/tables/cells.ts";
import type { Table } from "../../../core/tables/table.ts";
import { volTypeIn } from "./pillars/conventions.ts";
import { AS_IT_IS, type Reading } from "./reading.ts";

const MAX_LENGTH = 200;

/** Words for shares of some level. A figure beside them makes them a rate or a price, as in "Rate 4% Fwd 5200". */
function sharesOf(level: string, letter: string): RegExp {
  const share = String.raw`((?<!\d ?)%|percent(age)?|pct|moneyness|relative)[\s(]{0,3}((of|to|vs\.?) )?|(%|shares?|fractions?) of |strikes? ?/ ?`;
  return new RegExp(
    String.raw`(${share})(the )?(atm )?${level}(?!:? ?\d)|${level}[ _-]?moneyness|\bK ?/ ?${letter}\b`,
    "i",
  );
}

const [OF_FORWARD, OF_SPOT] = [sharesOf("(forward|fwd)", "F"), sharesOf("spot", "S")];
const AT_THE_FORWARD = /\bATMF\b(?!:? ?\d)/i;
const RELATIVE = /moneyness|relative strike|strikes?[\s(]{0,3}(in )?(%|pct|percent)/i;
/** What else desks keep in a grid of the same shape. Its figures may well be the size of vols. */
const NOT_VOLS = /\b(variances?|local vol\w*|premi(ums?|a)|(call|put|option|settlement|straddle) prices)\b/i;
const IMPLIED_VOLS = /(?<!local )\b(i?vol(s|atility|atilities)?|iv)\b/i;
const IN_PERCENT = /\b(i?vol(s|atility|atilities)?|iv)[\s(,]{1,3}(in )?(%|percent|pct)(?! of)/i;
const FOR_A_DAY = /\bbps? ?(\/|per |a ) ?day|\bdaily bp/i;
const SHIFTED = /\bshifted[ _-]?(log|black|ln|vol)|\bsln\b|\bdisplace(d|ment)/i;

const says =
  (...patterns: RegExp[]) =>
  (text: string): boolean =>
    patterns.some((pattern) => pattern.test(text.slice(0, MAX_LENGTH)));

/** Whether a title or a header says that strikes are shares of the forward, of the spot, or of either. */
export const saysOfForward = says(OF_FORWARD, AT_THE_FORWARD);
export const saysOfSpot = says(OF_SPOT);
export const saysRelative = says(OF_FORWARD, AT_THE_FORWARD, OF_SPOT, RELATIVE);
export const saysVolsInPercent = says(IN_PERCENT);

/** Refuses a grid whose titles or corner say that it holds something other than implied vols for a year. */
export function checkHoldsVols({ titles, header }: Table, { options }: Reading): void {
  if (options.verify === false) return;
  const whole = [...titles.flat(), ...header].join(" ");
  const other = IMPLIED_VOLS.test(whole) ? undefined : NOT_VOLS.exec([...titles.flat(), header[0]].join(" "))?.[0];
  const said = other ?? FOR_A_DAY.exec(whole)?.[0];
  if (!said) return;
  const advice = other
    ? "give those, or list premiums one a row with columns strike, type and price"
    : "multiply vols for a day by the root of your trading days in a year";
  const message = `The table is headed ${quoted(said)}, but must hold annual implied vols: ${advice}. If it does, set verify=false`;
  throw ambiguous(message, "verify", [AS_IT_IS]);
}

/** Asks for the shift of Black vols that are called shifted. Beside swaptions, the bare word among `unread` says so too. */
export function checkShiftStated({ titles, header }: Table, unread: readonly string[], { stated }: Reading): void {
  if (stated.shift !== undefined) return;
  const said =
    [...titles.flat(), ...header].find((cell) => SHIFTED.test(cell)) ?? unread.find((cell) => /\bshift/i.test(cell));
  if (said)
    throw ambiguous(
      `The file says ${quoted(said)}: set shift as a decimal, such as 0.02 for 2%, or to 0 for none`,
      "shift",
    );
}

/** Vols by strike are Black's unless the caller says otherwise, and 80 basis points would pass for 80%. */
export function checkVolTypeStated({ titles }: Table, volHeader: string, { stated, options }: Reading): void {
  if (stated.volType !== undefined || volTypeIn([...titles.flat(), volHeader].join(" ")) !== "normal") return;
  const message =
    "The file speaks of normal vols: set volType to normal or black, and volUnit unless they are decimals";
  const inUnits = ["bp", "percent", "decimal"].map((volUnit) => ({
    label: `Normal vols, in ${volUnit}`,
    parameters: { volType: "normal", volUnit },
  }));
  throw ambiguous(message, "volType", [...(options.volUnit ? ["normal"] : inUnits), "black"]);
}
