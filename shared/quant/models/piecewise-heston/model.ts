import { NO_JUMPS } from "../../pricers/monte-carlo/jumps.ts";
import { fromPieces } from "../from-pieces.ts";
import { piecewiseProcess } from "../heston/process.ts";
import { piecewiseHeston } from "./cumulant.ts";

export default fromPieces(piecewiseHeston, ({ singles: { v0, kappa }, pieces }) =>
  piecewiseProcess({ v0, pieces: pieces.map((piece) => ({ ...piece, kappa })) }, NO_JUMPS),
);
