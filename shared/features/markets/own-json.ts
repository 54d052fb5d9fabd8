// Tells this API's own JSON from a vendor's, which may use the same names for other things.
import { isJson, parseDocuments } from "../../core/tables/json.ts";
import { isTree, type Tree } from "../../core/tables/json-tree.ts";
import type { MarketFile } from "../../quant/market/files/open-tables.ts";

/** Spares parsing most vendors' files twice. */
const OWN_FIELD = /"(markets?|quotes|smiles|calibrationIds)"\s*:\s*[[{]/;

const isQuote = (quote: unknown): boolean => isTree(quote) && "expiry" in quote && "strike" in quote;

/** Quotes that are no records at all are left to the schema, which names their fault. */
function isMarket(value: unknown): boolean {
  if (!isTree(value)) return false;
  const { quotes, smiles } = value;
  return smiles !== undefined || (Array.isArray(quotes) && (quotes.some(isQuote) || !quotes.some(isTree)));
}

function holdsMarket(value: unknown): boolean {
  if (!isTree(value) || !isTree(value.market)) return false;
  return isMarket(value.market) || "asOf" in value.market || "model" in value;
}

/**
 * The request, yet to be checked, if the file is one. A market alone comes as the request's `market`, and a list of
 * markets, or of requests that each hold one, as its `markets`.
 */
export function ownRequest(file: MarketFile): (Tree & { markets?: unknown[] }) | undefined {
  if (typeof file !== "string" || !isJson(file) || !OWN_FIELD.test(file)) return undefined;
  const json = parseDocuments(file);
  if (isMarket(json)) return { market: json };
  const request = isTree(json) ? json : { markets: json };
  if (holdsMarket(request) || "calibrationIds" in request) return request;
  const listed: unknown[] = Array.isArray(request.markets) ? request.markets : [];
  const markets = listed.map((each) => (holdsMarket(each) ? (each as Tree).market : each));
  return markets.some(isMarket) ? { ...request, markets } : undefined;
}
