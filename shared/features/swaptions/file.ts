import { ambiguous, someOf } from "../../core/tables/cells.ts";
import { overlaid } from "../../core/tables/json-tree.ts";
import type { MarketFile } from "../../quant/market/files/open-tables.ts";
import { readMarketsInFile } from "../../quant/market/files/read-markets.ts";
import { fileParameters, nestParameters } from "../markets/file-request.ts";
import { ownRequest } from "../markets/own-json.ts";

/** The request, yet to be checked, that a cube's file and its parameters stand for. The file may be such a request as JSON. */
export function cubeRequest(file: MarketFile, parameters: Iterable<[string, string]>): Record<string, unknown> {
  const own = ownRequest(file);
  if (own) {
    const { market, ...request } = own;
    return overlaid(market ? { ...request, markets: [market] } : request, nestParameters(parameters));
  }
  const { options, stated, fields } = fileParameters(parameters);
  const markets = readMarketsInFile(file, stated, options);
  for (const name of ["underlying", "asOf"] as const) {
    const found = [...new Set(markets.map((market) => market[name]))];
    if (found.length > 1)
      throw ambiguous(`The file holds several cubes (${someOf(found)}): set ${name} to one of them`, name, found);
  }
  if (!markets[0].tenor)
    throw ambiguous("The file gives no swap tenor: set tenor, or name its column with columns.tenor", "tenor");
  return { ...fields, markets };
}
