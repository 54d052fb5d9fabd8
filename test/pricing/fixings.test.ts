import { expect, test } from "vitest";
import { barrier, priceBook, source } from "./monte-carlo/support.ts";

const DOWN_AND_OUT = barrier({
  type: "call",
  strike: 100,
  barrier: 95,
  direction: "down",
  knock: "out",
  start: "2026-02-27",
  expiry: "2026-06-30",
});
const START = { date: "2026-02-27", spot: 100 };

async function statusOn(market) {
  const priced = source(["black-scholes", { sigma: 0.25 }], { asOf: "2026-03-03T14:00", ...market });
  return (await priceBook({ ...priced, instruments: [DOWN_AND_OUT], paths: 4096 })).prices[0].status;
}

test("today's fixing counts though an expiry is listed later today", async () => {
  const forwards = ["2026-03-03T16:00", "2026-06-30"].map((expiry) => ({ expiry, forward: 100 }));
  const fixings = [START, { date: "2026-03-03", spot: 103, low: 94 }];
  expect(await statusOn({ forwards, dividendYield: undefined, fixings })).toBe("knocked-out");
});

test("a date that is given twice keeps its widest range, in either order", async () => {
  const twice = [
    { date: "2026-03-02", spot: 100, low: 94 },
    { date: "2026-03-02", spot: 100 },
  ];
  for (const rows of [twice, twice.toReversed()])
    expect(await statusOn({ fixings: [START, ...rows] })).toBe("knocked-out");
});
