// What `calibrate` and `compare` share: where and how a request is fitted.

import type { Command } from "commander";
import type { Calibration } from "../shared/features/calibrations/schemas.ts";
import { EXIT, Failure } from "./failure.ts";
import { runThere } from "./follow.ts";
import { withMarketOptions, withRangeOptions } from "./market-options.ts";
import { urlOption } from "./options.ts";
import { callService } from "./remote.ts";

export interface FitOptions {
  url?: string;
  global?: boolean;
}

export function withFitOptions(command: Command): Command {
  return withMarketOptions(
    withRangeOptions(command)
      .option("--global", "search globally, as a job on every core; --set optimizer.method=ga changes the method")
      .option("--weighting <kind>", "uniform, spread or vega (default: spread where there are bids and asks)")
      .addOption(urlOption()),
  );
}

/** Here or on a service, it stores nothing unless the request says so. */
export async function fitted(fields: Record<string, unknown>, { url, global }: FitOptions): Promise<Calibration> {
  if (fields.optimizer && !global) throw new Failure("optimizer is for a global search: add --global", EXIT.usage);
  const request = { store: false, ...fields };
  if (url) return global ? runThere(url, "calibrations", request) : callService(url, "/v1/calibrations", request);
  if (global) return (await import("./job-alone.ts")).runAlone("calibrations", request);
  return (await import("../infra/local/calibrate.ts")).calibrateAlone(request);
}
