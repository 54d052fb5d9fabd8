import { BOOKS_WARNINGS } from "./books.ts";
import { CALIBRATION_WARNINGS } from "./calibration.ts";
import { DATASET_WARNINGS } from "./datasets.ts";
import { MARKET_WARNINGS } from "./market.ts";
import { PRICING_WARNINGS } from "./pricing.ts";
import { SMILES_WARNINGS } from "./smiles.ts";
import { STORAGE_WARNINGS } from "./storage.ts";

/** Every stable warning code, with its meaning. openapi.yaml lists them from here. */
export const WARNINGS = {
  ...STORAGE_WARNINGS,
  ...MARKET_WARNINGS,
  ...DATASET_WARNINGS,
  ...CALIBRATION_WARNINGS,
  ...SMILES_WARNINGS,
  ...PRICING_WARNINGS,
  ...BOOKS_WARNINGS,
};

export type WarningCode = keyof typeof WARNINGS;

/** Something the caller should know about a result that is still given. */
export interface Warning {
  code: WarningCode;
  message: string;
}
