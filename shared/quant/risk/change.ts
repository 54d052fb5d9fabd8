// The change in a book's value since an earlier market. Each trade is valued as each date's price reads it. Both are
// put on the earlier date's clock, so that all the scenarios share their random numbers.

import { type Asset, type Book, type Curve, notionalOf, type Trade } from "../pricers/monte-carlo/book.ts";
import { delayed } from "../products/delayed.ts";
import { type Amount, type Path, paidBy } from "../products/payoff.ts";
import { rolled, spotMoved } from "./curves.ts";
import { rolledScenario, unrolledTerms } from "./greeks.ts";
import { baseOf, CHANGE_PARTS, liveTrades, type NamedScenario, type Study, type Term } from "./sensitivity.ts";

export interface Earlier {
  /** The trades as they stood then, on the earlier market. Every asset has a spot. */
  book: Book;
  /** The whole days from then until now, in years. */
  elapsed: number;
  /** The same trades as they stand now. */
  tradesNow: readonly Trade[];
}

/** Today's trades by the earlier date's clock, each with what it has paid since. */
function carriedBack({ book, elapsed, tradesNow }: Earlier): Trade[] {
  return tradesNow.map((now, index) => {
    const [then, payoff] = [book.trades[index], delayed(now.payoff, elapsed)];
    const value = (path: Path): Amount => {
      const paid = paidBy(payoff, path).minus(paidBy(then.payoff, path));
      return payoff.value(path).plus(paid.over(path.discount(payoff.expiry)));
    };
    // One that has ended has no size of its own by which to judge rounding.
    const notional = payoff.expiry > 0 ? payoff.notional : notionalOf(book, then);
    const paysMore = payoff.paid ?? then.payoff.paid;
    return { ...now, payoff: paysMore ? { ...payoff, value, notional } : payoff };
  });
}

/** Today's curve by the earlier date's clock. */
function curveNow({ curve }: Asset, elapsed: number): Curve {
  return {
    forward: (years) => curve.forward(Math.max(years - elapsed, 0)),
    discount: (years) => curve.discount(Math.max(years - elapsed, 0)),
  };
}

/** Each part is the effect of one change alone. What they do together, and the fixings between the dates, is the rest. */
export function changeStudy(today: readonly Asset[], earlier: Earlier): Study {
  const { book, elapsed, tradesNow } = earlier;
  const ofBothDates = (field: "exTimes" | "bends"): number[][] =>
    book.assets.map((then, i) => [...(then[field] ?? []), ...(today[i][field] ?? []).map((time) => time + elapsed)]);
  const [exTimes, bends] = [ofBothDates("exTimes"), ofBothDates("bends")];
  const changed = (
    name: string,
    change: (then: Asset, now: Asset, i: number) => Partial<Asset>,
    start = 0,
  ): NamedScenario => ({
    name,
    make: () => ({
      assets: book.assets.map((then, i) => ({ ...then, exTimes: exTimes[i], ...change(then, today[i], i) })),
      start,
    }),
  });
  const move = (from: Asset, to: Asset): number => to.curve.forward(0) - from.curve.forward(0);
  // The study's book has today's trades, and then the earlier ones.
  const ofEarlier = (terms: Term[]): Term[] =>
    terms.map(({ scenario, weight }) => ({ scenario: { ...scenario, offset: tradesNow.length }, weight }));
  const since = (scenario: NamedScenario, from = baseOf(book)): Term[] =>
    ofEarlier([
      { scenario, weight: 1 },
      { scenario: from, weight: -1 },
    ]);
  const lessThen = ofEarlier(unrolledTerms(book, elapsed, -1));
  const later = rolledScenario(book, elapsed);
  // The two models are compared on one date, so that an event which has passed is no change in vol.
  const newVol = changed("new vol", (then, { process }) => ({ process, curve: rolled(then, elapsed) }), elapsed);
  const parts = {
    spot: since(changed("new spot", (then, now) => ({ curve: spotMoved(then, move(then, now)) }))),
    vol: since(newVol, later),
    carry: since(changed("new carry", (then, now) => ({ curve: carryByDate(then, now, elapsed) }))),
    time: [...ofEarlier([{ scenario: later, weight: 1 }]), ...lessThen],
  };
  const explained = Object.values(parts).flatMap((terms) => terms.map((term) => ({ ...term, weight: -term.weight })));
  const actual = changed("today", (_, now) => ({ process: now.process, curve: curveNow(now, elapsed) }), elapsed);
  const value = [{ scenario: actual, weight: 1 }, ...lessThen];
  const terms = { ...parts, value, rest: [...value, ...explained] };
  const trades = [...new Set([...liveTrades(book), ...liveTrades({ ...book, trades: tradesNow })])];
  return {
    // Its grid needs nodes at the dividends and bends of both dates.
    book: {
      ...book,
      assets: book.assets.map((then, i) => ({ ...then, exTimes: exTimes[i], bends: bends[i] })),
      trades: [...carriedBack(earlier), ...book.trades],
    },
    sensitivities: CHANGE_PARTS.map((part) => ({
      measure: { name: "change", part },
      terms: terms[part],
      trades,
      isByTrade: true,
    })),
    isNoisy: true,
    pathSets: 5 * book.assets.length,
  };
}

/**
 * The earlier curves, times the ratio of today's to what they would have become had only time and spot moved. The two
 * are compared date by date, so that a dividend which has come nearer is no change in carry. One that has gone ex is
 * carry from its ex-date on, since `time` takes it off spot and so does `spot`.
 */
function carryByDate(then: Asset, now: Asset, elapsed: number): Curve {
  const spot = now.curve.forward(0);
  const expected = rolled({ ...then, spot, curve: spotMoved(then, spot - then.curve.forward(0)) }, elapsed);
  const moved = (field: keyof Curve) => (years: number) =>
    (then.curve[field](years) * now.curve[field](Math.max(years - elapsed, 0))) / expected[field](years);
  return { forward: moved("forward"), discount: moved("discount") };
}
