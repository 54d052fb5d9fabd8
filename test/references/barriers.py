"""Writes barriers.json: barrier options and touches by QuantLib 1.29's closed forms, at spot 100. Takes a second."""
import json
import pathlib

import QuantLib as ql

TODAY, COUNT = ql.Date(1, 1, 2021), ql.Actual365Fixed()
ql.Settings.instance().evaluationDate = TODAY
RATE, YIELD, VOL, DAYS = 0.05, 0.02, 0.25, 365
TYPES = {"call": ql.Option.Call, "put": ql.Option.Put}
SIDES = {("down", "in"): ql.Barrier.DownIn, ("down", "out"): ql.Barrier.DownOut, ("up", "in"): ql.Barrier.UpIn, ("up", "out"): ql.Barrier.UpOut}


def value(terms, spot=100, vol=VOL, days=DAYS):
    rate, payout = (ql.YieldTermStructureHandle(ql.FlatForward(TODAY, r, COUNT)) for r in (RATE, YIELD))
    vols = ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), vol, COUNT))
    process = ql.BlackScholesMertonProcess(ql.QuoteHandle(ql.SimpleQuote(spot)), payout, rate, vols)
    expiry = ql.EuropeanExercise(TODAY + days)
    if terms["kind"] == "one-touch":
        side = ql.Option.Call if terms["direction"] == "up" else ql.Option.Put
        exercise = ql.AmericanExercise(TODAY, TODAY + days, terms["paid"] == "at-expiry")
        option, engine = ql.VanillaOption(ql.CashOrNothingPayoff(side, terms["barrier"], terms["payout"]), exercise), ql.AnalyticDigitalAmericanEngine
    elif terms["kind"] == "double-no-touch":
        cash = ql.CashOrNothingPayoff(ql.Option.Call, 1, terms["payout"])
        option, engine = ql.DoubleBarrierOption(ql.DoubleBarrier.KnockOut, terms["lower"], terms["upper"], 0, cash, expiry), ql.AnalyticDoubleBarrierBinaryEngine
    elif terms["kind"] == "double-barrier":
        knock = ql.DoubleBarrier.KnockOut if terms["knock"] == "out" else ql.DoubleBarrier.KnockIn
        payoff = ql.PlainVanillaPayoff(TYPES[terms["type"]], terms["strike"])
        option, engine = ql.DoubleBarrierOption(knock, terms["lower"], terms["upper"], 0, payoff, expiry), ql.AnalyticDoubleBarrierEngine
    else:
        payoff = ql.PlainVanillaPayoff(TYPES[terms["type"]], terms["strike"])
        option, engine = ql.BarrierOption(SIDES[terms["direction"], terms["knock"]], terms["barrier"], terms["rebate"], payoff, expiry), ql.AnalyticBarrierEngine
    option.setPricingEngine(engine(process))
    return option.NPV()


def known(terms):
    price, up, down = value(terms), value(terms, spot=100.01), value(terms, spot=99.99)
    return {
        "instrument": {**terms, "expiry": DAYS / 365}, "price": price, "delta": (up - down) / 0.02, "gamma": (up - 2 * price + down) / 1e-4,
        "vega": (value(terms, vol=VOL + 1e-4) - value(terms, vol=VOL - 1e-4)) / 2e-4,
        "theta": (value(terms, days=DAYS - 1) - value(terms, days=DAYS + 1)) * 365 / 2,
    }


def barrier(kind, strike, level, knock, rebate=0):
    direction = "up" if level > 100 else "down"
    return {"kind": "barrier", "type": kind, "strike": strike, "barrier": level, "direction": direction, "knock": knock, "rebate": rebate}


instruments = [
    barrier("call", 100, 90, "out", 3), barrier("put", 100, 115, "in", 3), barrier("call", 100, 130, "out"),
    barrier("put", 95, 70, "in"), barrier("put", 110, 99.5, "out", 1), barrier("call", 100, 900, "out"),
    {"kind": "double-barrier", "type": "call", "strike": 100, "lower": 75, "upper": 140, "knock": "out"},
    {"kind": "double-barrier", "type": "put", "strike": 100, "lower": 80, "upper": 120, "knock": "in"},
    {"kind": "one-touch", "barrier": 120, "direction": "up", "payout": 100, "paid": "at-hit"},
    {"kind": "one-touch", "barrier": 85, "direction": "down", "payout": 100, "paid": "at-expiry"},
    {"kind": "double-no-touch", "lower": 80, "upper": 125, "payout": 100},
]
market = {"spot": 100, "rate": RATE, "dividendYield": YIELD}
references = {"sigma": VOL, "market": market, "cases": [known(terms) for terms in instruments]}
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(references) + "\n")
