// Black's formula and its inverse. Throughout, k = ln(K/F), a total vol is σ√T, and a price is that of the
// out-of-the-money option (the call for k ≥ 0), undiscounted, per unit of forward.
import { loadKernel } from "../../core/numerics/kernel.ts";
import { normalDensity } from "../../core/numerics/normal.ts";

interface BlackExports extends Record<"CAPACITY" | "LOG_MONEYNESS" | "VALUES", WebAssembly.Global> {
  prices(count: number): void;
  totalVols(count: number): void;
}

const { exports: kernel, doubles } = loadKernel<BlackExports>("black");
const CAPACITY: number = kernel.CAPACITY.value;
const logMoneynessBuffer = doubles(kernel.LOG_MONEYNESS, CAPACITY);
const valueBuffer = doubles(kernel.VALUES, CAPACITY);

function applyToOne(operation: (count: number) => void, k: number, value: number): number {
  logMoneynessBuffer[0] = logMoneynessBuffer[1] = k;
  valueBuffer[0] = valueBuffer[1] = value;
  operation(1);
  return valueBuffer[0];
}

function applyToAll(operation: (count: number) => void, k: Float64Array, values: Float64Array): Float64Array {
  const results = new Float64Array(k.length);
  for (let start = 0; start < k.length; start += CAPACITY) {
    const count = Math.min(CAPACITY, k.length - start);
    logMoneynessBuffer.set(k.subarray(start, start + count));
    valueBuffer.set(values.subarray(start, start + count));
    if (count % 2 === 1) {
      // The lanes of a pair iterate together, so a stale neighbour could change the last digit.
      logMoneynessBuffer[count] = logMoneynessBuffer[count - 1];
      valueBuffer[count] = valueBuffer[count - 1];
    }
    operation(count);
    results.set(valueBuffer.subarray(0, count), start);
  }
  return results;
}

export function blackPrice(k: number, totalVol: number): number {
  return applyToOne(kernel.prices, k, totalVol);
}

export function blackPrices(k: Float64Array, totalVols: Float64Array): Float64Array {
  return applyToAll(kernel.prices, k, totalVols);
}

/** The derivative of the price with respect to total vol. */
export function blackVega(k: number, totalVol: number): number {
  return normalDensity(totalVol / 2 - k / totalVol);
}

/** NaN where no vol gives the price. */
export function impliedTotalVol(k: number, price: number): number {
  return applyToOne(kernel.totalVols, k, price);
}

/** NaN where no vol gives the price. */
export function impliedTotalVols(k: Float64Array, prices: Float64Array): Float64Array {
  return applyToAll(kernel.totalVols, k, prices);
}
