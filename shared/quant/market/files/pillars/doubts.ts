// Tests of vols by delta, and of their forwards, against what is true of any such market.
import { median, rounded } from "../../../../core/numerics/statistics.ts";
import { ambiguous, quoted } from "../../../../core/tables/cells.ts";
import type { QuotedSmile } from "../../market.ts";
import { midOf } from "../../quoted-smiles.ts";
import { AS_IT_IS, type Reading } from "../reading.ts";

/** Wings further out than this delta may be several times the vol at the money. */
const NEAR_WING = 0.2;
/** The mean of a near put's and call's vols lies between these shares of that at the money, even in a pegged pair. */
const [LOWEST_WINGS, HIGHEST_WINGS] = [0.5, 1.85];
/** The log of forward over spot stays within the first, and the second a year, even at Turkish rates. */
const [FORWARD_SLACK, HIGHEST_CARRY] = [0.1, 1];
/** Two currencies' rates differ by more than this at some expiry. Points in the unit of the spot seem to differ by less. */
const LOWEST_CARRY = 0.0005;
const LIKE_A_WING = /(?<![a-z])d?(rr|bf|fly|risk.?rev|butterfl|strangle)|[1-3][05] ?(d|δ|delta)? ?(put|call)/i;
const PUTS_OVER =
  /\b(puts?( vols?)? ?(minus|less|[-−–]) ?calls?|puts? over)\b|= ?P ?[-−–] ?C\b|\bfavou?r(s|ed|ing)?\b|^\W*(rr )?direction\W*$/i;

function refuse(finding: string, advice: string): never {
  throw ambiguous(`${finding}: ${advice}. If the file is right as it is, set verify=false`, "verify", [AS_IT_IS]);
}

/** The nearest wings' mean vol, over that at the money. */
function wingShare({ atmVol, byDelta = [] }: QuotedSmile): number[] {
  const [wing] = byDelta.toSorted((a, b) => Math.abs(a.delta - 0.5) - Math.abs(b.delta - 0.5));
  if (atmVol === undefined || !wing || Math.abs(wing.delta - 0.5) > 0.5 - NEAR_WING + 1e-9) return [];
  const { putVol, callVol, butterfly } = wing;
  if (putVol !== undefined && callVol !== undefined) return [(midOf(putVol) + midOf(callVol)) / 2 / midOf(atmVol)];
  return butterfly === undefined ? [] : [1 + midOf(butterfly) / midOf(atmVol)];
}

export function checkWings(smiles: readonly QuotedSmile[]): void {
  const shares = smiles.flatMap(wingShare);
  const share = shares.length > 0 ? median(shares) : 1;
  const finding = `The wings nearest the money come to ${rounded(share, 3)} times the vol at the money`;
  if (share < LOWEST_WINGS) refuse(finding, "give each put's and call's whole vol, and not what it adds");
  if (share > HIGHEST_WINGS)
    refuse(finding, "give each butterfly as what it adds to the vol at the money, and in the same unit");
}

/** With no wing read at all, a column that seems to hold one has a label that is not understood, and is no mere extra. */
export function checkWingsRead(smiles: readonly QuotedSmile[], unread: readonly string[]): void {
  const missed = unread.find((header) => LIKE_A_WING.test(header));
  if (missed && smiles.every(({ byDelta, byOffset }) => !byDelta?.length && !byOffset?.length))
    refuse(
      `The column ${quoted(missed)} is not understood`,
      'head it as "25D RR" or "25D Put" is, and give it in the unit of the other vols',
    );
}

/** `arePoints` is whether the forwards were made from points. */
export function checkForwards(
  forwards: readonly { years: number; forward: number }[],
  spot: number,
  arePoints: boolean,
): void {
  const far = forwards.find(
    ({ years, forward }) => !(Math.abs(Math.log(forward / spot)) < FORWARD_SLACK + HIGHEST_CARRY * years),
  );
  if (far)
    refuse(
      `A forward is ${rounded(far.forward, 6)}, and the spot ${spot}`,
      'head forward points "Fwd points", and outrights "Outright"',
    );
  const carry = Math.max(...forwards.map(({ years, forward }) => Math.abs(Math.log(forward / spot)) / years));
  if (arePoints && carry > 0 && carry < LOWEST_CARRY)
    refuse("The forward points hardly move the forward, so they may be in the spot's unit", "give pips, or outrights");
}

/** The factor that makes each risk reversal the call's vol less the put's. `wording` is the file's titles and headers. */
export function riskReversalSign(wording: readonly string[], isOnSecondCurrency: boolean, reading: Reading): number {
  const { riskReversal } = reading.options;
  if (riskReversal) return riskReversal === "put-less-call" ? -1 : 1;
  const said = wording.find((cell) => PUTS_OVER.test(cell));
  if (!said && !isOnSecondCurrency) return 1;
  const finding = said ? `The file says ${quoted(said)}` : "The risk reversals name the pair's second currency";
  const message = `${finding}: set riskReversal to put-less-call or call-less-put, for options on the first currency. If the side differs between rows, give each its sign`;
  throw ambiguous(message, "riskReversal", ["put-less-call", "call-less-put"]);
}
