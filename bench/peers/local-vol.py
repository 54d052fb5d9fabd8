"""Times QuantLib's Andreasen-Huge interpolation on smiles with a forward of 1, and with `heston` its leverage
function by particles as well. JSON on stdin and stdout."""

import json
import sys
import time

import QuantLib as ql

GRID_POINTS = 500
STEPS_PER_YEAR, BINS, PARTICLES = 365, 201, 2**15

today = ql.Date(1, 6, 2026)
ql.Settings.instance().evaluationDate = today
no_rate = ql.YieldTermStructureHandle(ql.FlatForward(today, 0, ql.Actual365Fixed()))

request = json.load(sys.stdin)
calibration_set = ql.CalibrationSet()
for smile in request["slices"]:
    exercise = ql.EuropeanExercise(today + smile["days"])
    for strike, vol in zip(smile["strikes"], smile["vols"]):
        side = ql.Option.Put if strike < 1 else ql.Option.Call
        option = ql.VanillaOption(ql.PlainVanillaPayoff(side, strike), exercise)
        calibration_set.push_back((option, ql.SimpleQuote(vol)))

Interpolation = ql.AndreasenHugeVolatilityInterpl
spot = ql.QuoteHandle(ql.SimpleQuote(1))
started = time.perf_counter()
surface = Interpolation(
    calibration_set, spot, no_rate, no_rate, Interpolation.Linear, Interpolation.CallPut, GRID_POINTS
)
surface.calibrationError()
if "heston" in request:
    local_vol = ql.AndreasenHugeLocalVolAdapter(surface)
    local_vol.enableExtrapolation()
    values = (request["heston"][name] for name in ("v0", "kappa", "theta", "sigma", "rho"))
    heston = ql.HestonModel(ql.HestonProcess(no_rate, no_rate, spot, *values))
    end = today + request["slices"][-1]["days"]
    ql.HestonSLVMCModel(local_vol, heston, ql.MTBrownianGeneratorFactory(1), end, STEPS_PER_YEAR, BINS, PARTICLES).leverageFunction()
json.dump({"ms": 1000 * (time.perf_counter() - started)}, sys.stdout)
