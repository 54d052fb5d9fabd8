"""Times QuantLib's Andreasen-Huge interpolation on smiles with a forward of 1. JSON on stdin and stdout."""

import json
import sys
import time

import QuantLib as ql

GRID_POINTS = 500

today = ql.Date(1, 6, 2026)
ql.Settings.instance().evaluationDate = today
no_rate = ql.YieldTermStructureHandle(ql.FlatForward(today, 0, ql.Actual365Fixed()))

calibration_set = ql.CalibrationSet()
for smile in json.load(sys.stdin)["slices"]:
    exercise = ql.EuropeanExercise(today + smile["days"])
    for strike, vol in zip(smile["strikes"], smile["vols"]):
        side = ql.Option.Put if strike < 1 else ql.Option.Call
        option = ql.VanillaOption(ql.PlainVanillaPayoff(side, strike), exercise)
        calibration_set.push_back((option, ql.SimpleQuote(vol)))

Interpolation = ql.AndreasenHugeVolatilityInterpl
spot = ql.QuoteHandle(ql.SimpleQuote(1))
started = time.perf_counter()
Interpolation(
    calibration_set, spot, no_rate, no_rate, Interpolation.Linear, Interpolation.CallPut, GRID_POINTS
).calibrationError()
json.dump({"ms": 1000 * (time.perf_counter() - started)}, sys.stdout)
