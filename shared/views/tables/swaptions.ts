import { groupBy } from "../../core/numerics/lists.ts";
import { type DataTable, type Field, tableOf } from "../../core/tables/data-table.ts";
import type { SwaptionPrice, Swaptions } from "../../features/swaptions/schemas.ts";
import { offsetName } from "../../quant/market/swaps.ts";
import { figure, PERCENT, type VolUnit, volUnit } from "../format.ts";
import { codesOf, stated, YEARS } from "./fields.ts";

const RATE = { ...PERCENT, decimals: 4 };
const SWAP: Field<SwaptionPrice>[] = [
  { name: "expiry", label: "Expiry", isTime: true },
  YEARS,
  { name: "tenor", label: "Tenor", isText: true },
  { name: "forward", label: "Forward", ...RATE },
  { name: "annuity", label: "Annuity", unit: "years", decimals: 4, isOptional: true },
];

const unitOf = ({ volType }: Swaptions): VolUnit => volUnit({ volType, forwards: [] });

function captionOf(cube: Swaptions): string {
  const { name, text } = unitOf(cube);
  const fits = cube.fits.map(({ tenor, rmse }) => `${text(rmse)} at ${tenor}`).join(", ");
  return `The RMSE of ${cube.fits[0].model}, in ${name}, is ${fits}.`;
}

/** A row for each swap of a grid, and a column for each of its offsets or strikes. */
export function cubeTable(cube: Swaptions): DataTable {
  const smiles = groupBy(cube.data, ({ expiry, tenor }) => `${expiry} ${tenor}`);
  const all = [...smiles.values()];
  const vols = all[0].map(({ offsetBp, strike }, i): Field<SwaptionPrice> => {
    const isOffset = Number.isInteger(offsetBp) && all.every((smile) => smile[i]?.offsetBp === offsetBp);
    const label = isOffset ? offsetName(offsetBp) : `${figure(100 * strike)}%`;
    const of = ({ expiry, tenor }: SwaptionPrice): number | undefined => smiles.get(`${expiry} ${tenor}`)?.[i]?.vol;
    return { name: `vol ${label}`, label, ...unitOf(cube).level, of };
  });
  const swaps = all.map(([first]) => first);
  return tableOf({ name: "cube", title: "Vols", caption: captionOf(cube) }, swaps, [...SWAP, ...vols]);
}

export function swaptionsTable(cube: Swaptions): DataTable {
  return tableOf({ name: "swaptions", title: "Swaptions", caption: captionOf(cube) }, cube.data, [
    ...SWAP,
    { name: "type", label: "Type", isText: true },
    { name: "strike", label: "Strike", ...RATE },
    { name: "offsetBp", label: "Offset", unit: "bp", isDetail: true },
    { name: "vol", label: "Vol", ...unitOf(cube).level },
    { name: "volType", label: "Kind of vol", isDetail: true, of: () => cube.volType ?? "black" },
    { name: "price", label: "Price", unit: "currency", digits: 7, isOptional: true },
    { name: "delta", label: "Delta", unit: "per 1.00 of the forward", digits: 5, isOptional: true },
    { name: "vega", label: "Vega", unit: "per 1.00 of vol", digits: 5, isOptional: true },
    stated("warnings", "Warnings", codesOf(cube.warnings)),
  ]);
}
