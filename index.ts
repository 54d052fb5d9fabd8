// What `import … from "smilefit"` gives. Its types are the generated ones, so they carry the API's descriptions.
import { calibrateAlone } from "./infra/local/calibrate.ts";
import type { Calibration, CalibrationRequest, Market } from "./sdk/generated/types.gen.ts";
import { fileRequest } from "./shared/features/markets/file-request.ts";
import { MarketSchema } from "./shared/features/markets/schemas.ts";
import { parse } from "./shared/platform/requests/parse.ts";

export type * from "./sdk/generated/types.gen.ts";
export { InputError } from "./shared/errors.ts";

/** `POST /v1/calibrations` in this process. It stores nothing unless `store` is true. Bad input throws an InputError. */
export async function calibrate(request: CalibrationRequest): Promise<Calibration> {
  return (await calibrateAlone(request)) as Calibration;
}

/** The market in a vendor's file. `parameters` are those of a CSV request's query, such as `asOf` or `columns.strike`. */
export function readMarket(text: string, parameters: Record<string, string | number> = {}): Market {
  const entries = Object.entries(parameters).map(([name, value]): [string, string] => [name, String(value)]);
  const { market, ...unknownFields } = fileRequest(text, entries);
  return parse(MarketSchema, { ...unknownFields, ...market }) as Market;
}
