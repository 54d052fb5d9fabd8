// The figures of a calibration that can be followed from day to day.

import type { Model } from "../../quant/models/model.ts";
import type { Parameter, Values } from "../../quant/models/parameters.ts";
import type { Calibration } from "../calibrations/schemas.ts";
import type { HistoryPoint } from "./history-schemas.ts";

/** Rows come and go as options expire, so they are followed at a constant time. */
const FOLLOWED_YEARS = 0.25;
const SHAPE_SCALES = { atTheMoney: 1e-4, skew: 0.5, curvature: 0.2 };

export interface Series {
  name: string;
  scale: number;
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
export function smileShape(
  { smile: model }: Model,
  { parameters, forwards, shift = 0, volType }: Calibration,
): HistoryPoint["smile"] {
  if (!model) return undefined;
  const isNormal = volType === "normal";
  const shapeOf = (row: Values): Values => {
    const { years } = row;
    const forward = shift + (forwards.find((each) => each.years === years)?.forward as number);
    const slice = model.sliceOf(Object.keys(model.rows.columns).map((name) => row[name]));
    const volAt = (k: number): number => model.vol(slice, { forward, k, years, isNormal });
    const atTheMoney = volAt(0);
    const deviation = Math.min((atTheMoney * Math.sqrt(years)) / (isNormal ? forward : 1), 1);
    const [down, up] = [volAt(-deviation) / atTheMoney, volAt(deviation) / atTheMoney];
    return { atTheMoney, skew: up - down, curvature: (up + down) / 2 - 1 };
  };
  const figure = (name: string): number =>
    followed(parameters[model.rows.name] as Values[], (row) => shapeOf(row)[name]);
  return { atTheMoney: figure("atTheMoney"), skew: figure("skew"), curvature: figure("curvature") };
}

function rowSeries(model: Model): Series[] {
  if (model.smile) {
    return Object.entries(SHAPE_SCALES).map(([name, scale]) => {
      return { name: `smile.${name}`, scale, valueAt: ({ smile }) => (smile as Values)[name] };
    });
  }
  const list = model.rows?.name as string;
  return Object.entries<Parameter>(model.rows?.columns ?? {}).map(([column, { scale }]) => ({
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
