// The figures of a calibration that can be followed from day to day.

import type { Tools } from "../../quant/calibration/calibrator.ts";
import type { Model } from "../../quant/models/model.ts";
import type { Parameter, Values } from "../../quant/models/parameters.ts";
import { VolReader } from "../../quant/pricers/smiles/vol-reader.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import type { HistoryPoint } from "./history-schemas.ts";

/** Rows come and go as options expire, so they are followed at a constant time. */
const FOLLOWED_YEARS = 0.25;
const SHAPE_SCALES = { atTheMoney: 1e-4, skew: 0.5, curvature: 0.2 };

export interface Series {
  name: string;
  scale: number;
  /** NaN where the point lacks it. */
  valueAt(point: HistoryPoint): number;
}

function followed(rows: readonly Values[], read: (row: Values) => number): number {
  const timeOf = (row: Values): number => row.years ?? row.until;
  const next = rows.findIndex((row) => timeOf(row) >= FOLLOWED_YEARS);
  if (next <= 0) return read(rows.at(next) as Values);
  const [before, after] = [rows[next - 1], rows[next]];
  const share = (FOLLOWED_YEARS - timeOf(before)) / (timeOf(after) - timeOf(before));
  return (1 - share) * read(before) + share * read(after);
}

/** Very different slices give nearly the same smile, so it is the smile that is followed. */
const followsSmile = ({ termStructure }: Model): boolean => termStructure?.time === "slice";

/** At the expiries on either side of the time that is followed. Absent if the model gives no vol at one of its strikes. */
export async function smileShape(model: Model, calibration: Calibration, tools: Tools): Promise<HistoryPoint["smile"]> {
  if (!followsSmile(model)) return undefined;
  const { parameters, forwards, shift, volType } = calibration;
  const reader = new VolReader({ model, parameters }, { shift, isNormal: volType === "normal" }, tools);
  const next = forwards.findIndex(({ years }) => years >= FOLLOWED_YEARS);
  const expiries = next < 0 ? forwards.slice(-1) : forwards.slice(Math.max(next - 1, 0), next + 1);
  const levels = await reader.vols(expiries.map((expiry) => ({ ...expiry, k: 0 })));
  const wings = await reader.vols(
    expiries.flatMap((expiry, i) =>
      [-1, 1].map((side) => ({ ...expiry, k: side * Math.min(reader.totalVol(expiry, levels[i]), 1) })),
    ),
  );
  if (wings.some(Number.isNaN)) return undefined;
  const shapes = levels.map((atTheMoney, i) => {
    const [down, up] = [wings[2 * i] / atTheMoney, wings[2 * i + 1] / atTheMoney];
    return { years: expiries[i].years, atTheMoney, skew: up - down, curvature: (up + down) / 2 - 1 };
  });
  const figure = (name: string): number => followed(shapes, (shape) => shape[name]);
  return { atTheMoney: figure("atTheMoney"), skew: figure("skew"), curvature: figure("curvature") };
}

function rowSeries(model: Model): Series[] {
  if (followsSmile(model)) {
    return Object.entries(SHAPE_SCALES).map(([name, scale]) => {
      return { name: `smile.${name}`, scale, valueAt: ({ smile }) => (smile as Values | undefined)?.[name] ?? NaN };
    });
  }
  const list = model.termStructure?.name as string;
  return Object.entries<Parameter>(model.termStructure?.columns ?? {}).map(([column, { scale }]) => ({
    name: `${list}.${column}`,
    scale,
    valueAt: ({ parameters }) => followed(parameters[list] as Values[], (row) => row[column]),
  }));
}

/** A model's parameters, its curve or smile at three months, and the RMSE. */
export function seriesOf(model: Model): Series[] {
  const singles = Object.entries(model.parameters).map(([name, { scale }]): Series => {
    return { name, scale, valueAt: (point) => point.parameters[name] as number };
  });
  return [...singles, ...rowSeries(model), { name: "rmse", scale: 0.005, valueAt: (point) => point.rmse }];
}
