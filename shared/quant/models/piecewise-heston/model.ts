import { NO_JUMPS } from "../../pricers/monte-carlo/jumps.ts";
import { fromPieces } from "../from-pieces.ts";
import { piecewiseProcess } from "../heston/process.ts";
import { defineModel } from "../model.ts";
import { piecewiseHeston } from "./cumulant.ts";

export default defineModel(
  fromPieces(piecewiseHeston, ({ singles: { v0, kappa }, pieces }) =>
    piecewiseProcess({ v0, pieces: pieces.map((piece) => ({ ...piece, kappa })) }, NO_JUMPS),
  ),
);
