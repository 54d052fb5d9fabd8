import type { FileSource } from "../../market.ts";
import { describeColumns, type Layout, namedSide } from "../layout.ts";
import { TIMES } from "../meanings.ts";
import type { Reading } from "../reading.ts";
import { carryHeader } from "./carry-columns.ts";
import type { Plan } from "./plan.ts";

/** The columns that hold figures or say where they lie. */
function pillarColumns({ figures, pointsAt, strikeAt, namesAt }: Plan): Set<number | undefined> {
  return new Set([...figures.keys(), ...pointsAt, strikeAt, namesAt]);
}

/** The other columns, as the general reader names them, with the two cells that an entry has past the header's. */
export function layoutOf(
  plan: Plan,
  {
    expiryAt,
    tenorAt,
    hasTenors,
    hasPairs,
  }: Pick<Plan, "expiryAt" | "tenorAt"> & { hasTenors: boolean; hasPairs: boolean },
  pair: string | undefined,
  readNumber: Layout["readNumber"],
  reading: Reading,
): Layout {
  const { header } = plan;
  const [width, used] = [header.length, pillarColumns(plan)];
  const names = header.map((cell, i) => (used.has(i) || i === tenorAt ? "" : carryHeader(cell, pair)));
  const side = namedSide(names, header, reading);
  const unit = TIMES.find((meaning) => meaning && side.at[meaning] === expiryAt) ?? "expiry";
  const times = { expiry: undefined, years: undefined, days: undefined, months: undefined, [unit]: expiryAt };
  side.at = {
    ...side.at,
    ...times,
    impliedVol: undefined,
    tenor: hasTenors ? width : undefined,
    underlying: hasPairs ? width + 1 : side.at.underlying,
  };
  return { sides: [side], hasVols: true, readNumber, otherPremiums: [], otherVols: [] };
}

export function sourceOf(
  plan: Plan,
  tenorAt: number | undefined,
  layout: Layout,
): Pick<FileSource, "layout" | "columns"> {
  const { header, figures, pointsAt, strikeAt } = plan;
  const used = pillarColumns(plan);
  function meaningAt(i: number): string | undefined {
    if (figures.has(i)) return "impliedVol";
    if (i === strikeAt) return "strike";
    if (used.has(i)) return "pillar";
    return i === tenorAt ? "tenor" : undefined;
  }
  return {
    layout: figures.size > 1 && pointsAt.length === 0 && strikeAt === undefined ? "matrix" : "rows",
    columns: describeColumns(header, layout).map((column, i) => ({
      ...column,
      meaning: meaningAt(i) ?? column.meaning,
    })),
  };
}
