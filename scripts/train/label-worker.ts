import { renameSync, writeFileSync } from "node:fs";
import { RECIPES } from "./recipes.ts";

export interface LabelTask {
  network: string;
  count: number;
  seed: number;
  chunk: number;
  path: string;
}

export default async function label({ network, count, seed, chunk, path }: LabelTask): Promise<void> {
  writeFileSync(`${path}.part`, await RECIPES[network].makeExamples(count, seed, chunk));
  renameSync(`${path}.part`, path);
}
