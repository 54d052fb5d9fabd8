"""Calibrates one model to one surface with QuantLib, from one start, and prints {ms, rmse}.

Reads {model, slices: [{days, strikes, vols}]} with strikes per unit of forward. Only the calibration is timed.
"""
import json
import math
import statistics
import sys
import time
from functools import partial

import QuantLib as ql

TODAY = ql.Date(1, 6, 2026)
ql.Settings.instance().evaluationDate = TODAY
ZERO = ql.YieldTermStructureHandle(ql.FlatForward(TODAY, 0.0, ql.Actual365Fixed()))
UNIT = ql.QuoteHandle(ql.SimpleQuote(1.0))


def timed(work):
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def rms(errors):
    return math.sqrt(statistics.fmean(error * error for error in errors))


def fit_model(model, make_engine, slices):
    engine, helpers = make_engine(model), []
    for piece in slices:
        for strike, vol in zip(piece["strikes"], piece["vols"]):
            quote = ql.QuoteHandle(ql.SimpleQuote(vol))
            helpers.append(ql.HestonModelHelper(ql.Period(piece["days"], ql.Days), ql.NullCalendar(), 1.0, strike, quote,
                                                ZERO, ZERO, ql.BlackCalibrationHelper.ImpliedVolError))
            helpers[-1].setPricingEngine(engine)
    method, criteria = ql.LevenbergMarquardt(1e-8, 1e-6, 1e-6), ql.EndCriteria(400, 40, 1e-6, 1e-6, 1e-6)
    ms, _ = timed(lambda: model.calibrate(helpers, method, criteria))
    return {"ms": ms, "rmse": rms(helper.calibrationError() for helper in helpers)}


def heston(slices, variance):
    """The faster of two engines, unless it fits over 2% worse."""
    engines = [lambda model: ql.AnalyticHestonEngine(model, 64), ql.ExponentialFittingHestonEngine]
    start = lambda: ql.HestonModel(ql.HestonProcess(ZERO, ZERO, UNIT, variance, 2.0, variance, 0.8, -0.5))
    runs = sorted((fit_model(start(), engine, slices) for engine in engines), key=lambda run: run["ms"])
    return runs[0] if runs[0]["rmse"] <= 1.02 * runs[1]["rmse"] else runs[1]


def bates(slices, variance):
    process = ql.BatesProcess(ZERO, ZERO, UNIT, 0.7 * variance, 2.0, 0.7 * variance, 0.8, -0.5, 0.3, -0.15, 0.15)
    return fit_model(ql.BatesModel(process), lambda model: ql.BatesEngine(model, 64), slices)


def piecewise_heston(slices, variance, ends):
    """Theta, sigma and rho in the given pieces, with no penalty on their steps. Like ours, it starts from Heston's fit."""
    constant = ql.HestonModel(ql.HestonProcess(ZERO, ZERO, UNIT, variance, 2.0, variance, 0.8, -0.5))
    first = fit_model(constant, lambda model: ql.AnalyticHestonEngine(model, 64), slices)

    def piecewise(start, constraint):
        parameter = ql.PiecewiseConstantParameter(ends[:-1], constraint)
        for position in range(len(ends)):
            parameter.setParam(position, start)
        return parameter

    positive = ql.PositiveConstraint()
    model = ql.PiecewiseTimeDependentHestonModel(
        ZERO, ZERO, UNIT, constant.v0(), piecewise(constant.theta(), positive),
        ql.ConstantParameter(constant.kappa(), positive), piecewise(constant.sigma(), positive),
        piecewise(constant.rho(), ql.BoundaryConstraint(-1, 1)), ql.TimeGrid(ends[:-1] + [ends[-1] + 1]))
    second = fit_model(model, lambda model: ql.AnalyticPTDHestonEngine(model, 64), slices)
    return {**second, "ms": first["ms"] + second["ms"]}


def fit_slices(slices, fit_one):
    total, errors = 0.0, []
    for piece in slices:
        at_money = min(zip(piece["strikes"], piece["vols"]), key=lambda quote: abs(quote[0] - 1))[1]
        ms, vol_at = timed(partial(fit_one, piece, at_money, piece["days"] / 365))
        total += ms
        errors += [vol_at(strike) - vol for strike, vol in zip(piece["strikes"], piece["vols"])]
    return {"ms": total, "rmse": rms(errors)}


def svi(slices, _):
    def fit_one(piece, vol, years):
        deviation = vol * math.sqrt(years)
        section = ql.SviInterpolatedSmileSection(TODAY + piece["days"], 1.0, piece["strikes"], False, vol, piece["vols"],
                                                 deviation**2 / 2, deviation / 2, deviation, -0.5, 0.0, *[False] * 6)
        section.rmsError()  # It calibrates when it is first asked.
        return section.volatility

    return fit_slices(slices, fit_one)


def sabr(slices, _):
    def fit_one(piece, vol, years):
        smile = ql.SABRInterpolation(ql.Array(piece["strikes"]), ql.Array(piece["vols"]), years, 1.0, vol, 1.0,
                                     1 / math.sqrt(years), -0.5, False, True, False, False, False)
        return lambda strike: smile(strike, True)

    return fit_slices(slices, fit_one)


task = json.load(sys.stdin)
level = statistics.median(vol for piece in task["slices"] for vol in piece["vols"])
MODELS = {"heston": heston, "bates": bates, "piecewise-heston": piecewise_heston, "svi": svi, "sabr": sabr}
print(json.dumps(MODELS[task["model"]](task["slices"], level**2, **task.get("options", {}))))
