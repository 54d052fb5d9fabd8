// Which rows are searched, which choose among the search's results, and which are sealed until the end.
import { indices } from "../../core/numerics/lists.ts";
import { InputError } from "../../errors.ts";
import type { Rows } from "./history.ts";
import type { Objective } from "./objective.ts";

export interface Split {
  searched: Rows;
  validation: Rows;
  sealed: Rows;
  /** The rows left out between fitting and judging, since what is fitted has looked ahead to them. */
  purged: number;
}

const [SEARCHED_SHARE, VALIDATION_SHARE] = [0.6, 0.2];
export const FOLDS = 4;
/** The validation rows and the sealed rows are each compared in so many blocks. Twelve can be halved in 924 ways. */
export const BLOCKS = 12;

/** `warmUp` is the first row at which every candidate has a value. Only where the search starts depends on it. */
export function splitOf(rows: number, { period, lookBack, lookAhead, isSeries }: Objective, warmUp: number): Split {
  const up = (row: number): number => Math.ceil(row / period) * period;
  const down = (row: number): number => Math.floor(row / period) * period;
  const purged = up(lookAhead);
  const [validated, sealed] = [down(SEARCHED_SHARE * rows), down((SEARCHED_SHARE + VALIDATION_SHARE) * rows)];
  const first = up(Math.max(warmUp, lookBack) + Number(isSeries));
  const split = {
    searched: { from: first, to: validated - purged },
    validation: { from: validated, to: sealed - purged },
    sealed: { from: sealed, to: down(rows - lookAhead) },
    purged,
  };
  const least = BLOCKS * period;
  if ([split.searched, split.validation, split.sealed].some(({ from, to }) => !(to - from >= least))) {
    const needed = Math.ceil(
      Math.max((least + purged + period) / VALIDATION_SHARE, (first + least + purged + period) / SEARCHED_SHARE),
    );
    const cause = first > period ? `, since it looks back ${first} rows` : "";
    throw new InputError(
      "invalid-request",
      `The dataset has ${rows} rows, and this discovery needs ${needed}${cause}`,
      ["datasetId"],
    );
  }
  return split;
}

/** The rows in BLOCKS parts of nearly one length. */
export function blocksOf({ from, to }: Rows, period: number): Rows[] {
  const edge = (block: number): number => from + period * Math.floor((block * (to - from)) / period / BLOCKS);
  return indices(BLOCKS).map((block) => ({ from: edge(block), to: edge(block + 1) }));
}
