// The calibrations that make one cube.
import { faultAt, inRequest } from "../../errors.ts";
import type { Services } from "../../platform/services.ts";
import { type CarryCurve, carryCurve } from "../../quant/market/carry.ts";
import { swapLength } from "../../quant/market/swap-rate.ts";
import { annuityCurve } from "../../quant/market/swaps.ts";
import type { CubeLayer } from "../../quant/pricers/smiles/cube.ts";
import { VolReader } from "../../quant/pricers/smiles/vol-reader.ts";
import { calibrate } from "../calibrations/calibrate.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import { getSummary } from "../calibrations/store.ts";
import { calibratedSource, type ResolvedSource } from "../pricing/source.ts";
import type { SwaptionsRequest } from "./schemas.ts";

export interface Layer extends CubeLayer {
  tenor: string;
  calibration: Calibration;
  source: ResolvedSource;
  carry: CarryCurve;
  reader: VolReader;
}

type Heading = Pick<Calibration, "underlying" | "asOf" | "tenor" | "volType" | "shift">;

function checkOneCube(all: readonly Heading[], field: string): void {
  // Normal vols mean the same under any shift.
  const termsOf = ({ underlying, asOf, volType = "black", shift = 0 }: Heading): Record<string, unknown> => ({
    underlying,
    asOf,
    volType,
    shift: volType === "black" && shift,
  });
  all.forEach((each, i) => {
    if (!each.tenor) throw faultAt([field, i], "It has no tenor: give the length of its swaps, such as 10Y");
    const [own, first] = [termsOf(each), termsOf(all[0])];
    const other = Object.keys(own).find((name) => own[name] !== first[name]);
    if (other)
      throw faultAt(
        [field, i],
        `Its ${other} is ${own[other]} and the first one's is ${first[other]}: a cube has one ${other}`,
      );
    if (all.findIndex(({ tenor }) => tenor === each.tenor) < i)
      throw faultAt([field, i], `The tenor ${each.tenor} is given twice`);
  });
}

async function calibrationsOf(request: SwaptionsRequest, services: Services): Promise<Calibration[]> {
  const { calibrationIds, markets, swaptions: _, grid: __, ...settings } = request;
  if (calibrationIds) {
    const stray = markets ? "markets" : Object.keys(settings)[0];
    if (stray) throw faultAt([stray], "With calibrationIds the cube is fitted already: leave this out");
    const stored = await Promise.all(
      calibrationIds.map((id, i) => getSummary(services.store, id, `/calibrationIds/${i}`)),
    );
    checkOneCube(stored, "calibrationIds");
    return stored;
  }
  if (!markets) throw faultAt(["markets"], "Give the cube as markets or as calibrationIds");
  checkOneCube(markets, "markets");
  const fitted: Calibration[] = [];
  for (const [i, market] of markets.entries()) {
    const asked = { ...settings, model: settings.model ?? "sabr", market, store: false, detail: "summary" as const };
    fitted.push(await inRequest({ places: { market: `/markets/${i}` } }, () => calibrate(asked, services)));
  }
  return fitted;
}

/** The shortest tenor first. */
export async function layersOf(request: SwaptionsRequest, services: Services): Promise<Layer[]> {
  const layers = (await calibrationsOf(request, services)).map(async (calibration): Promise<Layer> => {
    const { tenor = "", shift, volType } = calibration;
    const source = await calibratedSource(calibration, undefined, services);
    const carry = carryCurve(source.market, source.expiries);
    const { forwardAt } = carry;
    const reader = new VolReader(source, { shift, isNormal: volType === "normal", forwardAt }, services);
    return {
      tenor,
      length: swapLength(calibration),
      forwardAt,
      annuityAt: annuityCurve(source.market),
      calibration,
      source,
      carry,
      reader,
    };
  });
  return (await Promise.all(layers)).sort((a, b) => a.length - b.length);
}
