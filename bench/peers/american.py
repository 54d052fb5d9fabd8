"""QuantLib's American options on the cases of bench/american.ts, each set on the quickest grid that meets its error."""
import json
import sys
import time

import QuantLib as ql

TODAY, COUNT = ql.Date(1, 1, 2021), ql.Actual365Fixed()
ql.Settings.instance().evaluationDate = TODAY
SPOT = ql.QuoteHandle(ql.SimpleQuote(100))
# Time steps, spot nodes and variance nodes, in their best proportions: its error is of first order in the time step.
ONE_FACTOR = [(round(n * ratio), n) for n in (50, 70, 100, 140, 200, 280, 400, 560, 800, 1130, 1600) for ratio in (1, 2, 4)]
TWO_FACTORS = [(round(n * ratio), n, max(n // share, 8)) for n in (25, 35, 50, 70, 100, 140, 200, 280) for ratio in (0.5, 1, 2) for share in (3, 6)]


def curve(rate):
    return ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, COUNT))


def black_scholes(case):
    vols = ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), case["parameters"]["sigma"], COUNT))
    return ql.BlackScholesMertonProcess(SPOT, curve(case["dividendYield"]), curve(case["rate"]), vols)


def differences(case, grid):
    values = case["parameters"]
    if "v0" not in values:
        escrowed = ql.FdBlackScholesVanillaEngine.Escrowed
        return ql.FdBlackScholesVanillaEngine(black_scholes(case), *grid, 0, ql.FdmSchemeDesc.Douglas(), False, -1e300, escrowed)
    heston = (values[name] for name in ("v0", "kappa", "theta", "sigma", "rho"))
    return ql.FdHestonVanillaEngine(ql.HestonModel(ql.HestonProcess(curve(case["rate"]), curve(case["dividendYield"]), SPOT, *heston)), *grid)


def priced(case, engine):
    """The error as a share of the strike, and the milliseconds."""
    terms = ql.PlainVanillaPayoff(ql.Option.Call if case["type"] == "call" else ql.Option.Put, case["strike"]), ql.AmericanExercise(TODAY, TODAY + case["days"])
    cash = [TODAY + day for day, _ in case["dividends"]], [amount for _, amount in case["dividends"]]
    option = ql.DividendVanillaOption(*terms, *cash) if case["dividends"] else ql.VanillaOption(*terms)
    option.setPricingEngine(engine)
    began = time.process_time()
    price = option.NPV()
    return abs(price - case["exact"]) / case["strike"], 1000 * (time.process_time() - began)


def quickest(cases, error):
    """The first grid, in order of size, on which every case meets the error. The case that last failed is tried first."""
    grids = TWO_FACTORS if "v0" in cases[0]["parameters"] else ONE_FACTOR
    for grid in sorted(grids, key=lambda sizes: sizes[0] * sizes[1] * (sizes[2:] or (1,))[0]):
        results = []
        for case in cases:
            results.append(priced(case, differences(case, grid)))
            if results[-1][0] > error:
                cases = [case] + [other for other in cases if other is not case]
                break
        else:
            return {"error": max(miss for miss, _ in results), "ms": sum(ms for _, ms in results) / len(cases), "grid": grid}
    raise SystemExit(f"No grid meets an error of {error}")


def by_integral(cases):
    results = [priced(case, ql.QdFpAmericanEngine(black_scholes(case), ql.QdFpAmericanEngine.accurateScheme())) for case in cases * 20]
    return {"error": max(miss for miss, _ in results), "ms": sum(ms for _, ms in results) / len(results)}


print(json.dumps([
    {"differences": quickest(each["cases"], each["error"]), "integral": by_integral(each["cases"]) if each["byIntegral"] else None}
    for each in json.load(sys.stdin)
]))
