"""Writes american.json: American and Bermudan options by QuantLib 1.29, at spot 100. Takes about six minutes."""
import json
import math
import pathlib

import QuantLib as ql

TODAY, COUNT = ql.Date(1, 1, 2021), ql.Actual365Fixed()
ql.Settings.instance().evaluationDate = TODAY
TYPES = {"call": ql.Option.Call, "put": ql.Option.Put}


def curve(rate):
    return ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, COUNT))


def process(rates, payout, vol, spot=100):
    vols = ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), vol, COUNT))
    return ql.BlackScholesMertonProcess(ql.QuoteHandle(ql.SimpleQuote(spot)), curve(payout), rates, vols)


def value(engine, kind, strike, days, dividends=(), dates=None):
    exercise = ql.BermudanExercise([TODAY + d for d in dates + [days]]) if dates else ql.AmericanExercise(TODAY, TODAY + days)
    payoff = ql.PlainVanillaPayoff(TYPES[kind], strike)
    cash = [TODAY + day for day, _ in dividends], [amount for _, amount in dividends]
    option = ql.DividendVanillaOption(payoff, exercise, *cash) if dividends else ql.VanillaOption(payoff, exercise)
    option.setPricingEngine(engine)
    return option.NPV()


def by_integral(kind, strike, days, rate, payout, vol):
    """Andersen, Lake and Offengenden's method, good to about 1e-9, with Greeks by central differences."""
    def at(spot=100, vol=vol, days=days):
        engine = ql.QdFpAmericanEngine(process(curve(rate), payout, vol, spot), ql.QdFpAmericanEngine.highPrecisionScheme())
        return value(engine, kind, strike, days)

    step = 0.1 * vol
    price, up, down = at(), at(100 + step), at(100 - step)
    return {
        "type": kind, "strike": strike, "days": days, "rate": rate, "dividendYield": payout, "vol": vol, "price": price,
        "delta": (up - down) / (2 * step), "gamma": (up - 2 * price + down) / step**2,
        "vega": (at(vol=1.001 * vol) - at(vol=0.999 * vol)) / (0.002 * vol), "theta": (at(days=days - 1) - at(days=days + 1)) * 365 / 2,
    }


def by_differences(kind, strike, days, rate, payout, vol, dividends=(), dates=None):
    """QuantLib's error in the time step is of first order for American exercise, and is extrapolated away."""
    rates = curve(rate) if isinstance(rate, float) else ql.YieldTermStructureHandle(
        ql.DiscountCurve([TODAY] + [TODAY + d for d, _ in rate], [1] + [math.exp(-r * d / 365) for d, r in rate], COUNT))
    coarse, fine = (
        value(ql.FdBlackScholesVanillaEngine(process(rates, payout, vol), steps, 4000, 2, ql.FdmSchemeDesc.Douglas(), False, -1e300,
                                             ql.FdBlackScholesVanillaEngine.Escrowed), kind, strike, days, dividends, dates)
        for steps in (6000, 12000))
    return {"type": kind, "strike": strike, "days": days, "rate": rate, "dividendYield": payout, "vol": vol,
            "dividends": dividends, "dates": dates, "price": fine if dates else 2 * fine - coarse}


def under_heston(kind, strike, days, rate, payout, v0, kappa, theta, sigma, rho):
    model = ql.HestonModel(ql.HestonProcess(curve(rate), curve(payout), ql.QuoteHandle(ql.SimpleQuote(100)), v0, kappa, theta, sigma, rho))
    coarse, fine = (value(ql.FdHestonVanillaEngine(model, steps, 400, 100, 2), kind, strike, days) for steps in (200, 400))
    return {"type": kind, "strike": strike, "days": days, "rate": rate, "dividendYield": payout,
            "parameters": {"v0": v0, "kappa": kappa, "theta": theta, "sigma": sigma, "rho": rho}, "price": 2 * fine - coarse}


QUARTERLY = [[day, 0.8] for day in range(40, 730, 91)]
references = {
    "integral": [by_integral(*case) for case in [
        ("put", 100, 365, 0.05, 0, 0.2), ("put", 80, 730, 0.05, 0.01, 0.3), ("put", 95, 30, 0.08, 0, 0.4),
        ("put", 115, 365, 0.05, 0.01, 0.3), ("call", 105, 365, 0.02, 0.07, 0.25), ("call", 80, 1825, 0.01, 0.06, 0.35),
        ("put", 60, 1095, 0.06, 0, 0.8), ("put", 100, 3650, 0.04, 0, 0.3), ("put", 100, 365, 0.02, 0, 0.008),
        ("put", 140, 180, 0.1, 0, 1.5), ("put", 150, 365, 0.08, 0, 0.2),
    ]],
    "differences": [by_differences(*case) for case in [
        ("call", 100, 180, 0.04, 0, 0.25, [[170, 2]]), ("call", 95, 730, 0.02, 0, 0.2, QUARTERLY),
        ("put", 105, 730, 0.05, 0, 0.3, QUARTERLY), ("call", 100, 365, 0.03, 0, 0.3, [[120, 20]]),
        ("put", 95, 365, 0.05, 0, 0.3, [[120, 20]]), ("call", 100, 730, -0.01, 0, 0.2), ("put", 110, 1095, -0.005, -0.02, 0.1),
        ("put", 105, 730, [[180, 0.08], [730, 0.03]], 0, 0.25),
        ("put", 110, 365, 0.06, 0, 0.25, [], [91, 182, 273]), ("call", 95, 365, 0.01, 0.08, 0.3, [], list(range(7, 365, 7))),
    ]],
    "heston": [under_heston(*case) for case in [
        ("put", 105, 730, 0.05, 0, 0.04, 1.5, 0.06, 0.8, -0.8), ("put", 90, 90, 0.06, 0.01, 0.2, 8, 0.1, 2.5, -0.6),
        ("call", 95, 365, 0.01, 0.06, 0.02, 3, 0.05, 0.5, 0.3), ("put", 100, 180, 0.08, 0, 0.09, 2, 0.04, 0.1, -0.9),
    ]],
}
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(references) + "\n")
