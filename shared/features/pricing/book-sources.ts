// The underlyings of a book: what a job pins of each, and the assets that it makes of them.
import { cached } from "../../core/numerics/lists.ts";
import { faultAt, inRequest, pointerTo } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { carryCurve } from "../../quant/market/carry.ts";
import { UNNAMED } from "../../quant/market/market.ts";
import { shifted } from "../../quant/market/shift.ts";
import { diffusionOf, pathsOf } from "../../quant/models/dynamics.ts";
import type { SmileContext } from "../../quant/models/model.ts";
import type { ParameterSet } from "../../quant/models/parameters.ts";
import { MODELS, modelWith } from "../../quant/models/registry.ts";
import { exercisedUnder } from "../../quant/pricers/monte-carlo/american.ts";
import type { Asset } from "../../quant/pricers/monte-carlo/book.ts";
import { processOnClock } from "../../quant/pricers/monte-carlo/on-clock.ts";
import type { Process } from "../../quant/pricers/monte-carlo/process.ts";
import { onClock } from "../../quant/pricers/smiles/on-clock.ts";
import { Fixings, type StatedFixing } from "../../quant/products/fixings.ts";
import type { Setting } from "../../quant/products/terms.ts";
import { getSummary } from "../calibrations/store.ts";
import type { BookSource, SimulationRequest } from "./book-schemas.ts";
import { isFittedToAmerican } from "./doubts.ts";
import type { PricingSource } from "./option-schemas.ts";
import { type ResolvedSource, refuseSwaptions, resolveSource } from "./source.ts";

/** A resolved source, as JSON. */
export interface Pinned extends Omit<ResolvedSource, "model"> {
  model: string;
  calibrationId?: string;
  /** The pointer of the object that holds its fields in the request. */
  pointer: string;
}

export interface BookUnderlying extends Pinned {
  /** Absent in a book with one source. */
  name?: string;
  fixings: StatedFixing[];
  previous?: Pinned;
}

const SOURCE_FIELDS = ["model", "parameters", "market", "calibrationId", "previous"] as const;

/** Runs `work`, and points its faults at one source's fields. */
export function inSource<Result>({ pointer }: Pick<Pinned, "pointer">, work: () => Result): Result {
  return inRequest({ places: Object.fromEntries(SOURCE_FIELDS.map((field) => [field, `${pointer}/${field}`])) }, work);
}

async function pin(source: PricingSource, pointer: string, services: Services): Promise<Pinned> {
  const { model, ...resolved } = await inSource({ pointer }, () => resolveSource(source, services));
  inSource({ pointer }, () => refuseSwaptions(resolved.market));
  return { ...resolved, model: model.name, calibrationId: source.calibrationId, pointer };
}

/** A calibration that has no name may be of anything. */
async function checkSameUnderlying(today: Pinned, previous: Pinned, { store }: Services): Promise<void> {
  const ids = [today, previous].flatMap(({ calibrationId }) => calibrationId ?? []);
  if (ids.length < 2) return;
  const names = await Promise.all(ids.map(async (id) => (await getSummary(store, id)).underlying));
  if (names.includes(UNNAMED) || names[0].toUpperCase() === names[1].toUpperCase()) return;
  const detail = `it is a calibration of ${names[1]}, and today's is of ${names[0]}: give two of one underlying`;
  throw faultAt(`${previous.pointer}/calibrationId`, detail);
}

async function pinUnderlying(
  source: BookSource,
  name: string | undefined,
  services: Services,
): Promise<BookUnderlying> {
  const pointer = name === undefined ? "" : pointerTo(["underlyings", name]);
  const { fixings = [], ...carry } = source.market ?? {};
  const pinned = await pin({ ...source, market: source.market && carry }, pointer, services);
  const previous = source.previous && (await pin(source.previous, `${pointer}/previous`, services));
  if (previous) await checkSameUnderlying(pinned, previous, services);
  return { ...pinned, name, fixings, previous };
}

export async function pinUnderlyings(request: SimulationRequest, services: Services): Promise<BookUnderlying[]> {
  const { underlyings } = request;
  if (!underlyings) return [await pinUnderlying(request, undefined, services)];
  const stray = SOURCE_FIELDS.find((field) => request[field] !== undefined);
  if (stray) throw faultAt([stray], "with underlyings, give it inside each of them");
  return Promise.all(Object.entries(underlyings).map(([name, source]) => pinUnderlying(source, name, services)));
}

export function contextOf({ market, expiries }: Pinned): SmileContext {
  return {
    shift: market.shift ?? 0,
    isNormal: market.volType === "normal",
    forwardAt: carryCurve(market, expiries).forwardAt,
  };
}

/** The source's model, with these parameters, as paths. */
export function processOf(source: Pinned, parameters: ParameterSet): Process {
  const [{ clock }, context] = [source, contextOf(source)];
  const process =
    pathsOf(MODELS[source.model], parameters, context) ??
    modelWith(source.model, "process", "Simulation", "/model").process(parameters);
  const dated = clock ? processOnClock(process, clock) : process;
  if (isFittedToAmerican(source)) return dated;
  return exercisedUnder(dated, () => diffusionOf(onClock(MODELS[source.model], clock), parameters, context));
}

/** The paths are those of the shifted underlying, so its curves and its spot include the shift. */
export function assetOf(source: Pinned): Asset & Pick<Setting, "carry"> {
  const { market, expiries } = source;
  const carry = inSource(source, () => carryCurve({ ...shifted(market), shift: undefined }, expiries));
  const known = new Map<number, ReturnType<typeof carry.at>>();
  const at = (years: number) => cached(known, years, () => inSource(source, () => carry.at(years)));
  return {
    carry,
    process: inSource(source, () => processOf(source, source.parameters)),
    curve: { forward: (years) => at(years).forward, discount: (years) => (years === 0 ? 1 : at(years).discount) },
    spot: carry.spot,
    shift: market.shift ?? 0,
    forwardPerSpot: (years) => at(years).forwardPerSpot ?? 1,
    exTimes: carry.exTimes,
    bends: carry.bends,
    onFutures: market.onFutures,
  };
}

export function settingOf(
  underlying: BookUnderlying,
  { carry, spot, shift }: Omit<Setting, "fixings">,
): Setting & { fixings: Fixings } {
  const fixings = inSource(underlying, () => new Fixings(underlying.fixings, carry, shift));
  return { name: underlying.name, carry, spot, shift, fixings };
}
