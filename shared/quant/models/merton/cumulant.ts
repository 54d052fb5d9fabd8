import { blackScholes } from "../black-scholes/cumulant.ts";
import type { FourierModel } from "../parameters.ts";
import { JUMP_PARAMETERS, type JumpName, jumpCumulant, jumpEnvelope, jumpStarts } from "./jumps.ts";

export const merton: FourierModel<"sigma" | JumpName> = {
  name: "merton",
  description: "A constant vol and lognormal jumps.",
  parameters: { ...blackScholes.parameters, ...JUMP_PARAMETERS },
  cumulant: (parameters, z, t) => blackScholes.cumulant(parameters, z, t).plus(jumpCumulant(parameters, z, t)),
  envelope: (parameters, z, t) => blackScholes.cumulant(parameters, z, t).plus(jumpEnvelope(parameters, z, t)),
  spotVolatility: "sigma",
  minima: 2,
  starts: (level) => jumpStarts(level).map((jumps) => ({ sigma: 0.75 * level, ...jumps })),
};
