import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../shared/errors.ts";
import { buildSurface } from "../../shared/quant/market/build-surface.ts";
import { readMarketFile } from "../../shared/quant/market/files/read-file.ts";
import { EXPIRIES, forwardAt, knownCsv, STRIKES, trueVol, WORLD, yearsTo } from "../support/chains.ts";
import { as, expectKnownSurface, inCoin, letter, mid, occ, pairs, quotes, rows } from "../support/vendor-files.ts";

const { asOf } = WORLD;
const comma = (value) => String(value).replace(".", ",");
const firstExpiry = quotes.filter(({ expiry }) => expiry === EXPIRIES[0]);
const percent = (strike) => (100 * trueVol(strike)).toFixed(3);

const LAYOUTS = {
  plain: [knownCsv()],
  OptionMetrics: [
    rows(
      "date,exdate,cp_flag,strike_price,best_bid,best_offer,exercise_style",
      (q) => `20260601,${as("yyyymmdd", q.expiry)},${letter(q)},${q.strike * 1000},${q.bid},${q.ask},E`,
    ),
  ],
  optionsDX: [
    pairs(
      "[QUOTE_UNIXTIME], [QUOTE_READTIME], [QUOTE_DATE], [UNDERLYING_LAST], [EXPIRE_DATE], [DTE], [C_IV], [C_LAST], [C_SIZE], [C_BID], [C_ASK], [STRIKE], [P_BID], [P_ASK], [P_IV]",
      (c, p) =>
        `1780344000, ${asOf} 16:00, ${asOf}, 200, ${c.expiry}, 9, 37.31, 1, 1 x 1, ${c.bid}, ${c.ask}, ${c.strike}, ${p.bid}, ${p.ask}, `,
    ),
  ],
  "Cboe DataShop": [
    rows(
      "underlying_symbol,quote_date,root,expiration,strike,option_type,open,close,bid_size_1545,bid_1545,ask_size_1545,ask_1545,underlying_bid_1545,underlying_ask_1545,bid_eod,ask_eod",
      (q) => `^ACME,${asOf},ACME,${q.expiry},${q.strike},${letter(q)},1,1,10,${q.bid},10,${q.ask},199.9,200.1,1,2`,
    ),
  ],
  "Cboe, saved on a Monday evening": [
    pairs(
      '\nAcme Index,Last: 200,Change: -1\n"Date: June 1, 2026, 8:47 PM EDT",Bid: 199,Ask: 201\nExpiration Date,Calls,Last Sale,Bid,Ask,IV,Strike,Puts,Last Sale,Bid,Ask,IV',
      (c, p) =>
        `${as("Fri Mon dd yyyy", c.expiry)},${occ(c, "XSP")},1,${c.bid},${c.ask},0.02,${c.strike},${occ(p, "XSP")},1,${p.bid},${p.ask},0`,
    ),
  ],
  "Cboe before 2019": [
    pairs(
      "XSP (MINI INDEX),200.00,+1.24,\nJun 01 2026 @ 16:00 ET,\nCalls,Last Sale,Bid,Ask,Vol,Puts,Last Sale,Bid,Ask,Vol,",
      (c, p) => {
        const symbol = (first) =>
          `${as("yy Mon", c.expiry)} ${c.strike}.00 (XSP${as("yydd", c.expiry)}${String.fromCharCode(first + Number(as("mm", c.expiry)))}${c.strike}-E)`;
        return `${symbol(64)},0.0,${c.bid},${c.ask},7,${symbol(76)},0.0,${p.bid},${p.ask},7,`;
      },
    ),
  ],
  Yahoo: [
    rows(
      "contractSymbol,lastTradeDate,strike,lastPrice,bid,ask,impliedVolatility",
      (q) => `${occ(q)},2026-05-0${1 + (q.strike % 7)} 16:45:44+00:00,${q.strike},1,${q.bid},${q.ask},0.00001`,
    ),
    { asOf },
  ],
  ORATS: [
    pairs(
      "ticker,stkPx,expirDate,yte,strike,cVolu,cBidPx,cValue,cAskPx,pBidPx,pAskPx,cMidIv,iRate,trade_date",
      (c, p) =>
        `ACME,200,${as("mm/dd/yyyy", c.expiry)},0.1,${c.strike},5,${c.bid},1,${c.ask},${p.bid},${p.ask},0.2,0.05,6/1/2026`,
    ),
  ],
  Deribit: [
    rows(
      "instrument_name,bid_price,ask_price,mark_iv,underlying_price",
      (q) =>
        `SOL-${as("ddMONyy", q.expiry)}-${q.strike}-${letter(q)},${inCoin(q, q.bid)},${inCoin(q, q.ask)},55,${forwardAt(yearsTo(q.expiry))}`,
    ),
    { asOf: `${asOf}T08:00:00Z`, premiumIn: "underlying" },
  ],
  Eurex: [
    rows(
      "Datum;Verfall;Typ;Basispreis;Geld;Brief",
      (q) => `01.06.2026;${as("dd.mm.yyyy", q.expiry)};${q.type};${q.strike},00;${comma(q.bid)};${comma(q.ask)}`,
    ),
  ],
  "NSE chain": [
    pairs(
      "CALLS,,PUTS\n,OI,IV,LTP,BID QTY,BID,ASK,ASK QTY,STRIKE,BID QTY,BID,ASK,ASK QTY,LTP,IV,OI,",
      (c, p) => `,"1,23,450",-,1,75,${c.bid},${c.ask},75,"${c.strike}.00",75,${p.bid},${p.ask},75,1,-,-,`,
      firstExpiry,
    ),
    { asOf },
    { expiry: "17-Jul-2026" },
  ],
  "NSE settlements": [
    rows(
      "INSTRUMENT,SYMBOL,EXPIRY_DT,STRIKE_PR,OPTION_TYP,CLOSE,SETTLE_PR,TIMESTAMP,",
      (q) => `OPTIDX,ACME,${as("dd-Mon-yyyy", q.expiry)},${q.strike},${letter(q)}E,1,${mid(q)},01-JUN-2026,`,
    ),
  ],
  Bloomberg: [
    rows(
      "Security\tPX_BID\tPX_ASK\tIVOL_MID",
      (q) => `ACME US ${as("mm/dd/yy", q.expiry)} ${letter(q)}${q.strike} Index\t${q.bid}\t${q.ask}\t#N/A N/A`,
    ),
    { asOf },
  ],
  "Interactive Brokers": [
    rows(
      "symbol,lastTradeDateOrContractMonth,strike,right,bid,ask,undPrice",
      (q) => `ACME,${as("yyyymmdd", q.expiry)},${q.strike}.0,${letter(q)},${q.bid},${q.ask},200`,
    ),
    { asOf },
  ],
  "Nasdaq, with a heading for each expiry": [
    pairs("Exp. Date,Last,Bid,Ask,Strike,Last,Bid,Ask", (c, p) => [
      ...(c.strike === STRIKES[0] ? [`"${as("Mon dd, yyyy", c.expiry)}",,,,,,,`] : []),
      `${as("Mon dd", c.expiry)},--,$${c.bid},$${c.ask},${c.strike},--,$${p.bid},$${p.ask}`,
    ]),
    { asOf },
  ],
  Barchart: [
    `${rows('Symbol,Strike,Moneyness,Bid,Mid,Ask,"Open Int",IV,Type,Time', (q) => `ACME|${as("yyyymmdd", q.expiry)}|${q.strike}.00${letter(q)},${q.strike},+5.2%,${q.bid},1,${q.ask},"1,200",31.2%,${q.type},05/29/26`)}\n"Downloaded from Barchart.com as of 06-01-2026 04:00pm CDT"`,
    { asOf },
  ],
  "puts on the left": [
    pairs(
      ",Puts,,,Calls,\nExpiry,Bid,Ask,Strike,Bid,Ask",
      (c, p) => `${c.expiry},${p.bid},${p.ask},${c.strike},${c.bid},${c.ask}`,
    ),
    { asOf },
  ],
  "a price under Call and Put": [
    pairs("Days,Strike,Call,Put", (c, p) => `${Math.round(365 * yearsTo(c.expiry))},${c.strike},${mid(c)},${mid(p)}`),
    { asOf },
  ],
  "bid and ask as vols": [
    pairs(
      "Expiry,Strike,Bid,Ask,Fwd",
      (c) =>
        `${c.expiry},${c.strike},${trueVol(c.strike) - 0.01},${trueVol(c.strike) + 0.01},${forwardAt(yearsTo(c.expiry))}`,
    ),
    { asOf },
  ],
  "vols with spot, rate and yield in percent": [
    pairs("T,K,Vol,Spot,Rate,Div Yield", (c) => `${yearsTo(c.expiry)},${c.strike},${percent(c.strike)},200,4,1`),
    { asOf },
  ],
  "a matrix with semicolons": [
    [
      `Spot;200\nDate;01.06.2026\n\nExpiry;${STRIKES.join(";")}`,
      ...EXPIRIES.map((e) => `${as("dd.mm.yyyy", e)};${STRIKES.map((k) => `${comma(percent(k))}%`).join(";")}`),
    ].join("\r\n"),
    { rate: 0.04, dividendYield: 0.01 },
  ],
  "a matrix with forwards": [
    [`,Forward,${STRIKES}`, ...EXPIRIES.map((e) => `${e},${forwardAt(yearsTo(e))},${STRIKES.map(percent)}`)].join("\n"),
    { asOf },
  ],
  "a matrix of tenors across and moneyness down": [
    ["Strike,1M,6M,1Y", ...STRIKES.map((k) => `${k / 2}%,${Array(3).fill(trueVol(k))}`)].join("\n"),
    WORLD,
  ],
  "unknown headers, named by the caller": [
    rows("a,b,c,d,e", (q) => [q.expiry, q.strike, q.type, q.bid, q.ask].join()),
    { asOf },
    { columns: { expiry: "a", strike: "B", bid: "d", ask: "5" } },
  ],
};

test.each(Object.entries(LAYOUTS))("%s gives the true forwards and vols", (_, [text, stated, options]) => {
  expectKnownSurface(readMarketFile(text, stated, options), STRIKES.length * (options?.expiry ? 1 : 3));
});

test("the reading names each column, and each row that gave no quote", () => {
  const { source, underlying, quotes } = readMarketFile(`Report\n${knownCsv()}Total,,,,,,\n`);
  expect(source.columns.map(({ meaning }) => meaning).join()).toBe("underlying,date,expiry,strike,type,bid,ask");
  expect([underlying, quotes[0].line, source.skipped]).toEqual([
    "ACME",
    3,
    [{ reason: "no-strike", rows: 1, firstLine: 81 }],
  ]);
});

describe("times", () => {
  const file = (stamp, symbols) =>
    [`Date: ${stamp}`, "Symbol,Bid,Ask", ...symbols.map((symbol) => `${symbol},1.5,2`)].join("\n");

  test("morning and evening settlement are two expiries", () => {
    const text = [
      "symbol,bid,ask",
      ...["SPX", "SPXW"].flatMap((root) => firstExpiry.map((q) => `${occ(q, root)},${q.bid},${q.ask}`)),
    ].join("\n");
    const market = readMarketFile(text, { asOf });
    expect(market.underlying).toBe("SPX");
    expect(buildSurface(market).surface.slices.map(({ years }) => Math.round(years * 365 * 48) / 2)).toEqual([
      46 * 24 - 6.5,
      46 * 24,
    ]);
  });

  test("a weekend stamp is Friday's close, and an old Saturday expiry is its Friday", () => {
    const market = readMarketFile(file("Jan 23 2011 @ 10:55 ET", ["XEO110219C00600000"]));
    expect([market.asOf, market.quotes[0].expiry]).toEqual(["2011-01-21", "2011-02-18"]);
  });

  test("a stamp in UTC meets the close in New York", () => {
    const market = readMarketFile(file("2026-06-01T15:00:00Z", ["SPXW260601C05000000"]));
    expect(market.quotes[0].expiry).toBe("2026-06-01T16:00-04:00");
  });
});

describe("an ambiguous file names the parameter that settles it", () => {
  const body = knownCsv().split("\n").slice(1).join("\n");
  test.each([
    [knownCsv() + body.replaceAll(asOf, "2026-06-02"), /several days.*asOf/, { asOf }],
    [knownCsv() + body.replaceAll("ACME", "ZETA"), /several underlyings.*underlying/, { underlying: "zeta" }],
    [
      knownCsv().replaceAll(asOf, `${asOf} 10:00`) + body.replaceAll(asOf, `${asOf} 11:00`),
      /several snapshots/,
      { asOf: `${asOf}T10:00` },
    ],
    [knownCsv().replace("date", "x"), /set asOf/, { asOf }],
    [knownCsv().replaceAll(asOf, "01/06/2026"), /dateOrder/, {}, { dateOrder: "dmy" }],
    [knownCsv().replace(/20(2\d-)/g, "$1"), /year first/, {}, { dateOrder: "ymd" }],
  ])("case %#", (text, cause, stated, options) => {
    expect(() => readMarketFile(text)).toThrow(cause);
    expect(readMarketFile(text, stated, options).quotes).toHaveLength(quotes.length);
  });

  test.each([
    ["expiry;strike;iv\n1Y;1,250;20\n1Y;1,500;21", /decimal/],
    ["expiry,strike,iv\n30,100,0.2\n90,100,0.2", /expiryUnit/],
    ["expiry,strike,bid,ask\n1Y,100,12.5,13", /columns.type/],
    ["strike,type,bid,ask\n100,C,12.5,13", /set expiry/],
    ["expiry,90,100,110\n1Y,21,20,19.5", /strikeScale to 2/],
    ["Expiry,190,n/a,210\n1M,21,20,19\n2M,22,21,20\n3M,22,21,20", /column "n\/a" is not a strike/],
    ["expiry,type,bid,ask\n1Y,C,12.5,13", /columns.strike/],
  ])("%j", (text, cause) => {
    expect(() => readMarketFile(text, WORLD)).toThrow(cause);
  });
});

test("a damaged file is read or refused, and never crashes the reader", () => {
  const junk = fc.constantFrom("", ",", ";", '"', "\n", "-", "%", "1e999", "x", "0", "\n\n", "9999");
  const edits = fc.array(fc.tuple(fc.nat(400), fc.nat(30), junk), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(LAYOUTS)), edits, ([text, stated, options], changes) => {
      const damaged = changes.reduce(
        (file, [at, length, put]) => file.slice(0, at) + put + file.slice(at + length),
        text,
      );
      try {
        const { surface } = buildSurface(readMarketFile(damaged, stated, options));
        expect([...surface.vol, ...surface.weight, ...surface.logMoneyness].every(Number.isFinite)).toBe(true);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { numRuns: 600 },
  );
});

test("a matrix of normal vols may have strikes at and below zero", () => {
  const text = "Expiry,Forward,-0.50%,0%,0.50%\n2Y,-0.20%,61,60,62";
  const { surface } = buildSurface(readMarketFile(text, { asOf, shift: 0.03, volType: "normal" }, { volUnit: "bp" }));
  expect([[...surface.strike], [...surface.vol], surface.slices[0].forward]).toEqual([
    [-0.005, 0, 0.005],
    [0.0061, 0.006, 0.0062],
    -0.002,
  ]);
});

test("US shares are American unless their quotes show otherwise", () => {
  const text = (ask) => `AAPL (Apple Inc.),200\nsymbol,bid,ask\nAAPL270618P00300000,90,${ask}`;
  expect([101, 91].map((ask) => readMarketFile(text(ask), { asOf }).exercise)).toEqual(["american", undefined]);
});
