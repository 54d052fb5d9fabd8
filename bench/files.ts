import { execFileSync } from "node:child_process";
import { cboeFile, RATE } from "./support/cboe-file.ts";
import { withServer } from "./support/server.ts";
import { printTable, time } from "./support/timing.ts";

/** From a file's bytes to Heston parameters. */
export async function benchFiles(): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  await withServer(async ({ call }) => {
    const post = async (name: string, file: Buffer, query = ""): Promise<void> => {
      const path = `/v1/calibrations?model=heston&detail=summary&store=false${query}`;
      rows.push({ Case: name, ...(await time(() => call(path, file, "text/csv"), 3)) });
    };
    await post("19,680 quotes in Cboe's layout, over HTTP", cboeFile(48, 205, false));
    await post("1,400 American quotes, over HTTP", cboeFile(14, 50, true), `&exercise=american&rate=${RATE}`);
  });
  const input = cboeFile(6, 20, false);
  const command = (): unknown =>
    execFileSync(process.execPath, ["dist/cli.js", "calibrate", "-", "--model", "heston"], { input });
  rows.push({ Case: "240 quotes by the command, from start to exit", ...(await time(command, 3)) });
  printTable("Files (milliseconds)", rows);
}
