import { overlaid, type Tree } from "../../core/tables/json-tree.ts";
import type { MarketFile } from "../../quant/market/files/open-tables.ts";
import { fileRequest, nestParameters, takeFields } from "./file-request.ts";
import { ownRequest } from "./own-json.ts";
import { PricingMarketSchema } from "./schemas.ts";

/**
 * The request, yet to be checked, that a file stands for: a vendor's file, or this API's own market or request as JSON.
 * The parameters win over the file.
 */
export function anyFileRequest(file: MarketFile, parameters: Iterable<[string, string]>): Tree & { market: object } {
  const own = ownRequest(file);
  if (!own?.market) return fileRequest(file, parameters);
  const fields = nestParameters(parameters);
  const market = takeFields(fields, PricingMarketSchema);
  return overlaid(own, { ...fields, market }) as Tree & { market: object };
}
