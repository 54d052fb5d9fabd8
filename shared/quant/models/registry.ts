import { bates } from "./bates/cumulant.ts";
import { blackScholes } from "./black-scholes/cumulant.ts";
import { heston } from "./heston/cumulant.ts";
import { kou } from "./kou/cumulant.ts";
import { merton } from "./merton/cumulant.ts";
import type { FourierModel } from "./parameters.ts";

export const FOURIER_MODELS: readonly FourierModel[] = [blackScholes, merton, kou, heston, bates];
