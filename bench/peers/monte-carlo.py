"""QuantLib's Monte Carlo under Heston, on the cases of bench/monte-carlo.ts. Prints JSON."""
import json
import time

import QuantLib as ql

STEPS, PATHS = 73, 50_000
today = ql.Date(1, 1, 2021)
ql.Settings.instance().evaluationDate = today
rate, dividends = (ql.YieldTermStructureHandle(ql.FlatForward(today, r, ql.Actual365Fixed())) for r in (0.03, 0.01))
process = ql.HestonProcess(rate, dividends, ql.QuoteHandle(ql.SimpleQuote(100)), 0.04, 2.0, 0.05, 0.4, -0.7)
terms = ql.PlainVanillaPayoff(ql.Option.Call, 100), ql.EuropeanExercise(today + 365)


def timed(option, engine):
    option.setPricingEngine(engine)
    began = time.perf_counter()
    price = option.NPV()
    return {"seconds": time.perf_counter() - began, "price": price, "standardError": option.errorEstimate(), "paths": PATHS}


fixings = [today + days for days in range(5, 366, 5)]
print(json.dumps({
    "european": timed(
        ql.VanillaOption(*terms),
        ql.MCEuropeanHestonEngine(process, "pr", timeSteps=STEPS, requiredSamples=PATHS, seed=1),
    ),
    "asian": timed(
        ql.DiscreteAveragingAsianOption(ql.Average.Arithmetic, 0.0, 0, fixings, *terms),
        ql.MCDiscreteArithmeticAPHestonEngine(process, "pr", requiredSamples=PATHS, seed=1, controlVariate=True),
    ),
}))
