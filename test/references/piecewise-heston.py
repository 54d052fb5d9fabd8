"""Prints the prices in test/pricing/piecewise-heston.test.ts, from QuantLib's PiecewiseTimeDependentHestonModel.

Run with Debian's quantlib-python: /usr/bin/python3 test/references/piecewise-heston.py
"""
import QuantLib as ql

TODAY = ql.Date(1, 6, 2026)
ql.Settings.instance().evaluationDate = TODAY
ZERO = ql.YieldTermStructureHandle(ql.FlatForward(TODAY, 0.0, ql.Actual365Fixed()))

V0, KAPPA = 0.05, 2.5
ENDS = [0.1, 0.5, 2.0]
THETA, SIGMA, RHO = [0.03, 0.09, 0.05, 0.07], [1.5, 0.4, 0.9, 2.0], [-0.8, 0.3, -0.5, -0.9]


def piecewise(values):
    parameter = ql.PiecewiseConstantParameter(ENDS, ql.NoConstraint())
    for position, value in enumerate(values):
        parameter.setParam(position, value)
    return parameter


model = ql.PiecewiseTimeDependentHestonModel(
    ZERO, ZERO, ql.QuoteHandle(ql.SimpleQuote(1.0)), V0, piecewise(THETA),
    ql.ConstantParameter(KAPPA, ql.NoConstraint()), piecewise(SIGMA), piecewise(RHO), ql.TimeGrid(ENDS + [20.0]))
engine = ql.AnalyticPTDHestonEngine(model, 1e-13, 1000000)
for days, strikes in [(20, [0.9, 1.02]), (100, [0.7, 1.0, 1.2]), (365, [0.5, 1.0, 1.6]), (730, [1.1]), (3650, [0.2, 3.0])]:
    for strike in strikes:
        payoff = ql.PlainVanillaPayoff(ql.Option.Call if strike >= 1 else ql.Option.Put, strike)
        option = ql.VanillaOption(payoff, ql.EuropeanExercise(TODAY + days))
        option.setPricingEngine(engine)
        print(f"[{days}, {strike}, {option.NPV():.13g}],")
