import { FOURIER_MODELS } from "../models/registry.ts";
import type { Engine } from "./engine.ts";
import { fourierEngine } from "./fourier-engine.ts";

/** Every model that the service calibrates and prices, by name. */
export const ENGINES: Readonly<Record<string, Engine>> = Object.fromEntries(
  [...FOURIER_MODELS.map(fourierEngine)].map((engine) => [engine.model.name, engine]),
);
