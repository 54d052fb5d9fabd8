// From a file's bytes to Heston parameters: `npm run build && npx tsx bench/files.ts [FILE [QUERY]]`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { calibrateAlone } from "../cli/alone.ts";
import { earlyExercisePremium } from "../shared/market/american.ts";
import { blackPrice } from "../shared/market/black.ts";
import { quantile } from "../shared/numerics/statistics.ts";
import { fileRequest, textOf } from "../shared/service/file-request.ts";

const [SPOT, RATE, YIELD] = [4000, 0.04, 0.015];
const RUNS = 20;
const SIDE = "Last Sale,Net,Bid,Ask,Volume,IV,Delta,Gamma,Open Interest";

/** A chain on an SSVI surface, in Cboe's layout. */
function cboeFile(expiries: number, strikes: number, isAmerican: boolean): Buffer {
  const lines = [
    `Index,Last: ${SPOT}`,
    '"Date: June 1, 2026, 4:00 PM EDT"',
    `Expiration Date,Calls,${SIDE},Strike,Puts,${SIDE}`,
  ];
  for (let slice = 1; slice <= expiries; slice++) {
    const days = 2 * slice + Math.round(700 * (slice / expiries) ** 3);
    const [years, expiry] = [days / 365, new Date(Date.UTC(2026, 5, 1 + days)).toISOString().slice(0, 10)];
    const [forward, discount] = [SPOT * Math.exp((RATE - YIELD) * years), Math.exp(-RATE * years)];
    const step = Math.ceil((SPOT * Math.min(1.6 * Math.sqrt(years), 1)) / strikes);
    for (let i = 0; i < strikes; i++) {
      const strike = SPOT + step * (i - Math.round(0.65 * strikes));
      const k = Math.log(strike / forward);
      const x = (4 * k) / years ** 0.45;
      const totalVol = 0.2 * Math.sqrt((years * (1 - 0.7 * x + Math.hypot(x - 0.7, Math.sqrt(0.51)))) / 2);
      const [call, put] = [true, false].map((isCall) => {
        const underlying = { spot: SPOT, years, forward, discount, dividends: [] };
        const early = isAmerican ? earlyExercisePremium(underlying, isCall, strike, totalVol) : 0;
        const intrinsic = Math.max(isCall ? forward - strike : strike - forward, 0);
        const price = discount * (forward * blackPrice(k, totalVol) + intrinsic) + early;
        const ticks = [Math.floor(20 * price - Math.sqrt(price)), Math.ceil(20 * price + Math.sqrt(price))];
        const symbol = `SPXW${expiry.replaceAll("-", "").slice(2)}${isCall ? "C" : "P"}${String(1000 * strike).padStart(8, "0")}`;
        return `${symbol},${price.toFixed(2)},0,${ticks.map((each) => Math.max(each, 0) / 20)},12,0.2134,0.4321,0.0012,345`;
      });
      lines.push(`${expiry},${call},${strike}.00,${put}`);
    }
  }
  return Buffer.from(lines.join("\r\n"));
}

async function measure(name: string, run: () => unknown): Promise<void> {
  const times: number[] = [];
  for (let i = 0; i <= RUNS; i++) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  const [first, middle, worst] = [times[0], quantile(times.slice(1), 0.5), quantile(times.slice(1), 1)].map(Math.round);
  console.log(`${name}: first ${first} ms, then median ${middle} ms and worst ${worst} ms of ${RUNS}`);
}

function measureFile(name: string, bytes: Buffer, query = ""): Promise<void> {
  const parameters = new URLSearchParams(`model=heston&detail=summary&${query}`);
  return measure(name, () => calibrateAlone(fileRequest(textOf(bytes), parameters)));
}

const [file, query] = process.argv.slice(2);
if (file) await measureFile(file, readFileSync(file), query);
else {
  await measureFile("19,680 quotes in Cboe's layout", cboeFile(48, 205, false));
  await measureFile("1,400 American quotes", cboeFile(14, 50, true), `exercise=american&rate=${RATE}`);
  const input = cboeFile(6, 20, false);
  await measure("The command on 240 quotes", () =>
    execFileSync(process.execPath, ["dist/cli.js", "calibrate", "-", "--model", "heston"], { input }),
  );
}
