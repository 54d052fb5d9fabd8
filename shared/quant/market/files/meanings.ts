// What vendors call their columns. A header is matched in lower case, without punctuation, units or its call/put prefix.
import type { OptionType } from "../market.ts";

/** Patterns for each meaning's names, the most trusted first. Symbols are known by their cells, not their header. */
const NAMES = {
  symbol: "",
  root: "root optionroot rootsymbol tradingclass",
  underlying:
    "underlying(symbol|ticker|name) (und|act|base)symbol underlying ticker tckrsymb symbol secid asset basecurrency",
  date: "biddate (quote|trade|data|valuation|pricing|business|snapshot|asof|observation|ref|reference)date asof traddt date datum",
  time: "quote(datetime|readtime|time|timestamp|timeinlong) (last|latest)quote(lastupdated|t) datetime timestamp (snapshot|regularmarket)time (creationtimestamp|ts|updated) time uhrzeit",
  expiry:
    "(option|contract)?(expiry|expiration|expire|expir|exp|maturity)(date|dt) (option)?(expiry|expiration|maturity) exdate xprydt expires expiries exp expir(y|ation)(timestamp|datetime|time) lasttradedateorcontractmonth verfall(stag|sdatum)? option(tenor|term) tenor term",
  tenor: "(swap|underlying|und)(tenor|term|length|maturity)(years?|y|months)? tail",
  years:
    "texp yte tte ttm tau t years?(frac(tion)?)? (years|time)to(exp(iry|iration)?|maturity) (expiry|maturity|tenor)(in)?(years|yrs?|y)",
  days: "dte dtm days daysto(exp(iry|iration)?|maturity) (expiry|maturity|tenor|term)(in)?(days|d)",
  months: "months monthsto(exp(iry|iration)?|maturity) (expiry|maturity|tenor|term)(in)?(months|mo|m)",
  strike: "strikes? (option)?strike(price|px|pr|prc)? exerciseprice strkpric strk basispreis k",
  moneyness:
    "moneyness relativestrike strikepct (spot|forward|fwd)moneyness (moneyness)?k[sf] (strike|moneyness)(pct)?(of)?(spot|forward|fwd)",
  type: "cpflag callput(flag|indicator)? putcall(flag|ind|indicator)? callorput putorcall opt(ion|n)?(type|typ|tp|right) cp pc right contracttype type typ kind",
  style: "exercise(style|type)? (option)?style",
  settlement: "amsettlement amsetflag settlement(time|type|style) ampm",
  bid: "(best|px|option|cf)?bid1?(price|px)? (buyprice1?|latestquotebp) bid1545 bideod (close|closing|last)bid geld(kurs)?",
  ask: "(best|px|option|cf)?(ask|offer)1?(price|px)? (sellprice1?|latestquoteap) ask1545 askeod (close|closing|last)(ask|offer) brief(kurs)?",
  price:
    "(px)?mid(point|price|px)? mark(price)? meanprice (daily|px)?settle(m|ment)?(price|pr|px)? sttlmpric (option|market)?(price|premium)",
  last: "(px)?last(price|sale|trade|tradeprice|tradedprice)? ltp latest clos(e|ing)(price)? clspric",
  impliedVol:
    "(mid|mark)(iv|vol|impliedvol(atility)?) iv(ol)?(mid|m)? impl?(ied)?vol(atility|a)?(mid|1545)? (black|bs|market|smooth|smv)(smv)?vol volatility sigma vola (normal|bachelier)(implied)?vol(atility)?(in)?(bps?)?",
  bidVol: "bid1?(iv|vol|impliedvol(atility)?) (iv|ivol|vol|impliedvol(atility)?)bid ivb",
  askVol: "(ask|offer)1?(iv|vol|impliedvol(atility)?) (iv|ivol|vol|impliedvol(atility)?)ask iva",
  openInterest: "openint(erest)? oi opnintrst",
  weight: "weight",
  spot: "spot(price|px|ref|reference)?|refspot (index|stock|stk)(price|px|level)(close)? (active)?(underlying|undl?|undrlyg)(last|price|pric|px|close|value|mid|spot)(price|1545)? s0?",
  spotBid: "underlyingbid(1545|price)? underlyingbideod",
  spotAsk: "underlyingask(1545|price)? underlyingaskeod",
  forward: "(imp|impl|implied)?(forward|fwd)(price|px)? futures?(price)? f",
  discount: "discount(factor)? df",
  annuity: "annuity(factor)?",
  rate: "(riskfree|interest|zero|i)?rate r",
  dividendYield: "div(idend)?(yield|rate) q",
  borrow: "(stock)?borrow(rate|cost|fee)?(bps?)? repo(rate|margin|spread)?(bps?)?",
} as const;

export type Meaning = keyof typeof NAMES;
export const MEANINGS = Object.keys(NAMES) as Meaning[];

/** The meanings that may each give an option's time to expiry. */
export const TIMES: readonly (Meaning | undefined)[] = ["expiry", "years", "days", "months"];

export interface Heading {
  meaning: Meaning;
  /** Lower is more trusted. */
  rank: number;
  side?: OptionType;
}

/** The rank of a meaning that is only inferred, and so gives way to any column that is named for it. */
export const LAST_RESORT = 99;

/** Added to the rank of a field that lies inside another, which is more than any meaning has names. */
const NESTED = 20;
const OF_UNDERLYING: Partial<Record<Meaning, Meaning>> = {
  underlying: "underlying",
  spot: "spot",
  price: "spot",
  last: "spot",
  bid: "spotBid",
  ask: "spotAsk",
};

const PATTERNS = MEANINGS.flatMap((meaning) =>
  (NAMES[meaning].match(/\S+/g) ?? []).map((names, rank) => ({ meaning, rank, pattern: new RegExp(`^(?:${names})$`) })),
);
const UNITS = /^(usd|eur|gbp|jpy|chf|inr|btc|eth|pct|percent|in|1)$/;

export function sidedName(side: OptionType | undefined, meaning: Meaning): string {
  return side ? side + meaning[0].toUpperCase() + meaning.slice(1) : meaning;
}

/** Every name that `columns` takes. */
export const COLUMN_NAMES = new Map(
  MEANINGS.flatMap((meaning) =>
    ([undefined, "call", "put"] as const).map((side) => [sidedName(side, meaning), { meaning, side }] as const),
  ),
);

export function sideOf(word: string): OptionType | undefined {
  if (/^(c|calls?|ce|ca)$/i.test(word)) return "call";
  return /^(p|puts?|pe|pa)$/i.test(word) ? "put" : undefined;
}

function lookUp(words: readonly string[]): Heading | undefined {
  const name = words.join("");
  const found = PATTERNS.find(({ pattern }) => pattern.test(name));
  return found && { meaning: found.meaning, rank: found.rank };
}

export function wordsOf(header: string): string[] {
  const spaced = header
    .slice(0, 80)
    .normalize("NFKC")
    .replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/** A field of a nested record, such as `lastQuote.bid`, means what its last name does, unless it is the underlying's. */
function headingOfPath(path: string): Heading | undefined {
  const [, parent, name] = /^([\w.]{1,80})\.([a-z]\w{2,40})$/i.exec(path) ?? [];
  const heading = name === undefined ? undefined : headingOfName(name);
  if (!heading) return undefined;
  const meaning = /underlying|stock/i.test(parent) ? OF_UNDERLYING[heading.meaning] : heading.meaning;
  const side = heading.side ?? wordsOf(parent).map(sideOf).find(Boolean);
  return meaning && { meaning, side, rank: heading.rank + NESTED };
}

export const saysPercent = (header = ""): boolean => /%|pct|percent/i.test(header);

/** Such a header may be over the underlyings' names, or over those of the options themselves. */
export const mayHeadNames = (header: string): boolean =>
  /^((company|issuer|security|stock|equity|share|index|commodity)(name)?|name)$/.test(wordsOf(header).join(""));

export function headingOf(header: string): Heading | undefined {
  return headingOfName(header) ?? headingOfPath(header);
}

function headingOfName(header: string): Heading | undefined {
  const words = wordsOf(header);
  while (words.length > 1 && !lookUp(words) && UNITS.test(words[words.length - 1])) words.pop();
  const whole = lookUp(words);
  if (whole || words.length === 0) return whole;
  // A bare "Call" heads that side's price, unless its cells turn out to be symbols.
  if (words.length === 1 && words[0].length > 2 && sideOf(words[0]))
    return { meaning: "price", rank: LAST_RESORT, side: sideOf(words[0]) };
  const joined = /^(call|put)s?(.+)$/.exec(words.join(""));
  for (const [word, ...rest] of [words, [words[words.length - 1], ...words.slice(0, -1)], joined?.slice(1) ?? [""]]) {
    const side = sideOf(word);
    const heading = side && lookUp(rest);
    if (heading) return { ...heading, side };
  }
  return undefined;
}
