"""Fits Heston by SciPy's differential evolution, at its defaults, over QuantLib's analytic engine.

Reads [{days, moneyness, vol}] as JSON on standard input, and prints {ms, rmse}.
"""

import json
import math
import sys
import time

import QuantLib as ql
from scipy.optimize import differential_evolution

# Smilefit's default bounds, in the order of QuantLib's parameter vector.
BOUNDS = {"theta": (1e-4, 4), "kappa": (1e-3, 50), "sigma": (0.01, 10), "rho": (-0.999, 0.999), "v0": (1e-4, 4)}
UNPRICEABLE = 100.0

no_carry = ql.YieldTermStructureHandle(ql.FlatForward(0, ql.NullCalendar(), 0.0, ql.Actual365Fixed()))
process = ql.HestonProcess(no_carry, no_carry, ql.QuoteHandle(ql.SimpleQuote(1.0)), 0.04, 2.0, 0.04, 0.4, -0.6)
heston = ql.HestonModel(process)
engine = ql.AnalyticHestonEngine(heston, 64)


def instrument(days, moneyness, vol):
    quote = ql.QuoteHandle(ql.SimpleQuote(vol))
    in_vol = ql.BlackCalibrationHelper.ImpliedVolError
    option = ql.HestonModelHelper(ql.Period(days, ql.Days), ql.NullCalendar(), 1.0, moneyness, quote, no_carry, no_carry, in_vol)
    option.setPricingEngine(engine)
    return option


options = [instrument(**quote) for quote in json.load(sys.stdin)]


def cost(parameters):
    heston.setParams(ql.Array(parameters.tolist()))
    try:
        return math.fsum(option.calibrationError() ** 2 for option in options) / len(options)
    except RuntimeError:
        return UNPRICEABLE


began = time.perf_counter()
found = differential_evolution(cost, list(BOUNDS.values()), seed=1)
json.dump({"ms": 1000 * (time.perf_counter() - began), "rmse": math.sqrt(found.fun)}, sys.stdout)
