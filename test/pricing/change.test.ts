import { describe, expect, test } from "vitest";
import { barrier, european, lookback, priceBook, source } from "./monte-carlo/support.ts";

const [THEN, NOW, EXPIRY] = ["2026-03-02", "2026-03-03", "2026-06-30"];
const PATHS = 65_536;
const CALL = { type: "call", strike: 100, expiry: EXPIRY };
const on = (asOf, spot = 100, fixings = undefined) =>
  source(["black-scholes", { sigma: 0.25 }], {
    asOf,
    spot,
    rate: 0.04,
    dividendYield: 0.01,
    ...(fixings && { fixings }),
  });
const forwardStart = (start) => ({ kind: "forward-start", type: "call", strikeRatio: 1, start, expiry: EXPIRY });
const single = (market) => market;

/** Prices the book on each market alone. `paid` is what each trade paid in between, worked out from its terms. */
async function expectTwoPrices({
  earlier,
  now,
  fixings,
  instruments,
  paid = [],
  sources = single,
  largestError = 0.03,
}) {
  const price = async (market) => (await priceBook({ ...sources(market), instruments, paths: PATHS })).prices;
  const before = await price(on(...earlier, fixings));
  const after = await price({ ...on(...now, fixings), previous: on(...earlier) });
  after.forEach(({ price, standardError, change: { value } }, i) => {
    const error = Math.hypot(standardError, before[i].standardError, value.standardError);
    expect(error, `trade ${i}`).toBeLessThan(largestError);
    expect(Math.abs(value.value - (price + (paid[i] ?? 0) - before[i].price)), `trade ${i}`).toBeLessThanOrEqual(
      4 * error,
    );
  });
}

describe("the change in value is the price now, and what was paid, less the price then, within 4 standard errors", () => {
  test.each([THEN, `${THEN}T16:00`])("the range of the start's own fixing, dated %s, does not count", (date) =>
    expectTwoPrices({
      earlier: [`${THEN}T17:00`, 100],
      now: [`${NOW}T10:00`, 101],
      fixings: [{ date, spot: 100, low: 94, high: 107 }],
      instruments: [
        barrier({ ...CALL, barrier: 95, direction: "down", knock: "out", start: THEN }),
        barrier({ ...CALL, type: "put", barrier: 106, direction: "up", knock: "in", start: THEN }),
        lookback({ type: "call", start: THEN, expiry: EXPIRY }),
      ],
    }),
  );

  test("several assets need not reach their lows or their highs at once", () => {
    const levels = { A: 100, B: 100 };
    const noTouch = (direction, on) => {
      const level = direction === "up" ? 1.07 : 0.93;
      return { kind: "no-touch", barrier: level, direction, start: THEN, expiry: EXPIRY, on };
    };
    return expectTwoPrices({
      earlier: [THEN, 100],
      now: [NOW, 100],
      fixings: [
        { date: THEN, spot: 100 },
        { date: NOW, spot: 100, low: 92, high: 108 },
      ],
      sources: (each) => ({ underlyings: { A: each, B: each }, correlations: [{ between: ["A", "B"], value: 0.5 }] }),
      instruments: [{ basket: { A: 0.005, B: 0.005 } }, { worstOf: levels }, { bestOf: levels }].flatMap((on) =>
        ["down", "up"].map((direction) => noTouch(direction, on)),
      ),
      largestError: 0.01,
    });
  });

  test.each([
    [`${THEN}T16:00`, [{ date: THEN, spot: 108 }]],
    [
      THEN,
      [
        { date: `${THEN}T10:00`, spot: 101 },
        { date: `${THEN}T15:00`, spot: 108 },
      ],
    ],
  ])("a term on %s takes the last fixing of its day", (time, fixings) =>
    expectTwoPrices({
      earlier: ["2026-02-27", 100],
      now: [NOW, 102],
      fixings,
      instruments: [european({ ...CALL, expiry: time }), forwardStart(time)],
      paid: [8],
    }),
  );

  test.each([`${THEN}T16:00`, `${NOW}T04:00`])("the hours since %s count for an expiry with a time", (asOf) =>
    expectTwoPrices({
      earlier: [asOf, 100],
      now: [`${NOW}T10:00`, 100],
      instruments: ["2026-03-04T16:00", "2026-03-04"].map((expiry) => european({ ...CALL, expiry })),
      largestError: 0.005,
    }),
  );

  test("a barrier with no start, which only the earlier spot had passed, is watched afresh", () =>
    expectTwoPrices({
      earlier: [THEN, 104],
      now: [NOW, 100],
      fixings: [{ date: THEN, spot: 102.5 }],
      instruments: [
        { kind: "one-touch", barrier: 103, direction: "up", paid: "at-hit", expiry: EXPIRY },
        ...["in", "out"].map((knock) => barrier({ ...CALL, type: "put", barrier: 103, direction: "up", knock })),
      ],
    }));

  test("coupons, redemptions and every kind of expiry count at what they paid", () => {
    const dates = ["2026-02-20", "2026-02-26", THEN];
    const note = { notional: 1, coupon: 0.02, protection: 70, strike: 100, observations: [...dates, EXPIRY] };
    const phoenix = {
      ...note,
      kind: "phoenix",
      couponBarriers: [102],
      triggers: [120],
      memory: true,
      knockIn: "at-maturity",
    };
    const ending = { type: "call", strike: 100, expiry: THEN };
    const touch = { barrier: 107, direction: "up", expiry: THEN };
    const cases = [
      [phoenix, 0.04],
      [{ ...phoenix, observations: dates, protection: 110, strike: 125 }, 0.04 + 105 / 125],
      [{ ...note, kind: "autocallable", trigger: 104 }, 1.06],
      [{ ...ending, kind: "american", type: "put", strike: 107 }, 2],
      [{ ...ending, kind: "digital", payout: 3 }, 3],
      [{ kind: "asian", type: "call", strike: 100, fixings: dates }, 2],
      [{ kind: "average-strike", type: "call", fixings: dates }, 3],
      [{ kind: "cliquet", resets: dates, notional: 1, localFloor: 0 }, 105 / 98 - 1],
      [lookback({ type: "put", expiry: THEN }), 3],
      [lookback({ type: "call", expiry: THEN, start: dates[0] }), 7],
      [barrier({ ...ending, barrier: 90, direction: "down", knock: "out", rebate: 1, start: dates[0] }), 5],
      [{ ...touch, kind: "one-touch", paid: "at-hit" }, 1],
      [{ ...touch, kind: "one-touch", paid: "at-expiry", start: dates[0] }, 1],
      [{ ...touch, kind: "no-touch" }, 0],
    ];
    return expectTwoPrices({
      earlier: ["2026-02-27", 100],
      now: [NOW, 102],
      fixings: [
        { date: dates[0], spot: 103 },
        { date: dates[1], spot: 98 },
        { date: THEN, spot: 105, high: 108 },
      ],
      instruments: cases.map(([terms]) => terms),
      paid: cases.map(([, paid]) => paid),
    });
  });
});

test("a trade that expired on the earlier date has no change, though its fixing is stamped after that market", async () => {
  const now = on(NOW, 102, [{ date: `${THEN}T16:00`, spot: 105 }]);
  const { total } = await priceBook({ ...now, previous: on(THEN), instruments: [european({ ...CALL, expiry: THEN })] });
  expect(total.change.value.value).toBe(0);
});

test("a previous market from later in the day is refused", async () => {
  const request = { ...on(`${NOW}T10:00`), previous: on(`${NOW}T16:00`), instruments: [european(CALL)] };
  await expect(priceBook(request)).rejects.toThrow(/is after today's market/);
});

test("a morning's market does not borrow the fixing of its afternoon", async () => {
  const now = on(NOW, 102, [{ date: `${THEN}T16:00`, spot: 105 }]);
  const request = { ...now, previous: on(`${THEN}T10:00`), instruments: [european({ ...CALL, expiry: THEN })] };
  await expect(priceBook(request)).rejects.toThrow(/give that date its time/);
});

test("a dividend that is new today is not bridged over", async () => {
  const [earlier, now] = [on(THEN), on(NOW)];
  now.market.dividends = [{ exDate: "2026-03-20", amount: 4 }];
  const request = { instruments: [lookback(CALL)], paths: 32_768 };
  const before = (await priceBook({ ...earlier, ...request })).total;
  const { price, standardError, change } = (await priceBook({ ...now, ...request, previous: earlier })).total;
  const error = Math.hypot(standardError, before.standardError, change.value.standardError);
  expect(Math.abs(change.value.value - (price - before.price))).toBeLessThan(4 * error);
});

test("a trade that has expired since previous warns of a gap in its fixings, with a start or without", async () => {
  const fixings = [THEN, "2026-03-31"].map((date) => ({ date, spot: 100 }));
  const instruments = [THEN, undefined].map((start) => lookback({ ...CALL, expiry: "2026-03-31", start }));
  const { warnings } = await priceBook({ ...on("2026-04-02", 100, fixings), previous: on(THEN), instruments });
  expect(warnings).toContainEqual(expect.objectContaining({ code: "sparse-fixings", instruments: [0, 1] }));
});
