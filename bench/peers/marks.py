"""Times the vols at the money and at 10 and 25 delta from QuantLib's Heston surface, on a forward of 1. JSON in and out."""

import json
import math
import sys
import time

import QuantLib as ql

TOLERANCE = 1e-7
MAX_ROUNDS = 100

asked = json.load(sys.stdin)
today = ql.Date(1, 6, 2026)
ql.Settings.instance().evaluationDate = today
no_rate = ql.YieldTermStructureHandle(ql.FlatForward(today, 0, ql.Actual365Fixed()))
values = [asked["parameters"][name] for name in ("v0", "kappa", "theta", "sigma", "rho")]
process = ql.HestonProcess(no_rate, no_rate, ql.QuoteHandle(ql.SimpleQuote(1)), *values)
surface = ql.HestonBlackVolSurface(ql.HestonModelHandle(ql.HestonModel(process)))


def vol_at_delta(years, delta, vol):
    side = ql.Option.Call if delta > 0 else ql.Option.Put
    for _ in range(MAX_ROUNDS):
        calculator = ql.BlackDeltaCalculator(side, ql.DeltaVolQuote.Fwd, 1, 1, 1, vol * math.sqrt(years))
        before, vol = vol, surface.blackVol(years, calculator.strikeFromDelta(delta))
        if abs(vol - before) < TOLERANCE:
            break
    return vol


def table_ms():
    started = time.perf_counter()
    for days in asked["days"]:
        at_the_money = surface.blackVol(days / 365, 1.0)
        for delta in (-0.1, -0.25, 0.25, 0.1):
            vol_at_delta(days / 365, delta, at_the_money)
    return 1000 * (time.perf_counter() - started)


json.dump({"ms": min(table_ms() for _ in range(5))}, sys.stdout)
