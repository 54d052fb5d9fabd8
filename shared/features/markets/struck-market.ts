import { faultAt } from "../../errors.ts";
import type { Market } from "../../quant/market/market.ts";
import { withStrikes } from "../../quant/market/quoted-smiles.ts";
import { checkAnnuities } from "../../quant/market/swaps.ts";

/** A request's market with a strike for every quote. */
export function struckMarket<Given extends Market>(market: Given): Given {
  const { quotes, smiles, tenor } = market;
  if (quotes.length === 0 && !smiles?.length) throw faultAt(["market", "quotes"], "Give at least one quote, or smiles");
  if (tenor !== undefined) {
    const premium = quotes.findIndex(({ price, bid, ask }) => (price ?? bid ?? ask) !== undefined);
    const detail = "A market with a tenor holds swaptions, which are read as vols: give vols, or no tenor";
    if (premium >= 0) throw faultAt(["market", "quotes", premium], detail, "invalid-market");
  }
  const struck = smiles ? withStrikes(market) : market;
  if (tenor !== undefined) checkAnnuities(struck);
  return struck;
}
