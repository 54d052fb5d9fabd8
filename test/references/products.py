"""Reference values for products.test.ts and risk.test.ts in test/pricing. Run with a Python that has QuantLib and SciPy."""
import numpy as np
import QuantLib as ql
from scipy import integrate
from scipy.stats import norm

SPOT, RATE, YIELD, VOL = 100.0, 0.05, 0.02, 0.25
TODAY = ql.Date(5, 1, 2026)
ql.Settings.instance().evaluationDate = TODAY
DAYS = ql.Actual365Fixed()
YEAR = ql.EuropeanExercise(TODAY + 365)
CALL, PUT = ql.Option.Call, ql.Option.Put


def process(vol=VOL, dividend_yield=YIELD, spot=SPOT):
    flat = lambda rate: ql.YieldTermStructureHandle(ql.FlatForward(TODAY, rate, DAYS))
    vols = ql.BlackVolTermStructureHandle(ql.BlackConstantVol(TODAY, ql.NullCalendar(), vol, DAYS))
    return ql.BlackScholesMertonProcess(ql.QuoteHandle(ql.SimpleQuote(spot)), flat(dividend_yield), flat(RATE), vols)


def show(name, option, engine):
    option.setPricingEngine(engine)
    print(f"{name}: {option.NPV():.6f}")
    return option


def black(forward, strike, deviation, sign=1):
    d1 = np.log(forward / strike) / deviation + deviation / 2
    return sign * (forward * norm.cdf(sign * d1) - strike * norm.cdf(sign * (d1 - deviation)))


vanilla = ql.PlainVanillaPayoff
P = process()
show("down-and-out call, rebate 3", ql.BarrierOption(ql.Barrier.DownOut, 90, 3, vanilla(CALL, 100), YEAR), ql.AnalyticBarrierEngine(P))
show("up-and-in put, rebate 3", ql.BarrierOption(ql.Barrier.UpIn, 115, 3, vanilla(PUT, 100), YEAR), ql.AnalyticBarrierEngine(P))
for name, kind in [("out", ql.DoubleBarrier.KnockOut), ("in", ql.DoubleBarrier.KnockIn)]:
    show(f"double knock-{name} call", ql.DoubleBarrierOption(kind, 75, 140, 0, vanilla(CALL, 100), YEAR), ql.AnalyticDoubleBarrierEngine(P))
cash = ql.CashOrNothingPayoff(CALL, 0, 1)
show("double no-touch", ql.DoubleBarrierOption(ql.DoubleBarrier.KnockOut, 80, 120, 0, cash, YEAR), ql.AnalyticDoubleBarrierBinaryEngine(P))
for name, at_expiry in [("hit", False), ("expiry", True)]:
    touch = ql.VanillaOption(ql.CashOrNothingPayoff(CALL, 110, 1), ql.AmericanExercise(TODAY, TODAY + 365, at_expiry))
    show(f"one-touch at 110, paid at {name}", touch, ql.AnalyticDigitalAmericanEngine(P))
show("forward start", ql.ForwardVanillaOption(1.1, TODAY + 146, vanilla(CALL, 0), YEAR), ql.ForwardEuropeanEngine(P))
show("lookback call, lowest so far 90", ql.ContinuousFloatingLookbackOption(90, ql.FloatingTypePayoff(CALL), YEAR), ql.AnalyticContinuousFloatingLookbackEngine(P))
show("lookback call at 100, highest so far 112", ql.ContinuousFixedLookbackOption(112, vanilla(CALL, 100), YEAR), ql.AnalyticContinuousFixedLookbackEngine(P))
fifths = [TODAY + 73 * i for i in range(1, 6)]
seasoned = ql.DiscreteAveragingAsianOption(ql.Average.Geometric, 95.0 * 104, 2, fifths, vanilla(CALL, 100), YEAR)
show("geometric Asian after 95 and 104", seasoned, ql.AnalyticDiscreteGeometricAveragePriceAsianEngine(P))
for name, basket in [("worst", ql.MinBasketPayoff), ("best", ql.MaxBasketPayoff)]:
    show(f"{name}-of call", ql.BasketOption(basket(vanilla(CALL, 100)), YEAR), ql.StulzEngine(P, process(0.35, 0), 0.4))



def at_20(option, engine, spot=SPOT):
    option.setPricingEngine(engine(process(0.2, spot=spot)))
    return option.NPV()


def lookback(spot):
    return at_20(ql.ContinuousFixedLookbackOption(spot, vanilla(PUT, 100), YEAR), ql.AnalyticContinuousFixedLookbackEngine, spot)


def knock_out(level, spot=SPOT, days=365):
    option = ql.BarrierOption(ql.Barrier.DownOut, level, 0, vanilla(CALL, 105), ql.EuropeanExercise(TODAY + days))
    return at_20(option, ql.AnalyticBarrierEngine, spot)


print(f"lookback put's delta: {(lookback(100.0001) - lookback(99.9999)) / 2e-4:.5f}")
print(f"knock-out's delta at 99.9: {(knock_out(99.9, 100.0001) - knock_out(99.9, 99.9999)) / 2e-4:.5f}")
print(f"knock-out's theta at 90: {365 * (knock_out(90, days=364) - knock_out(90)):.5f}")

# The rest have no engine in QuantLib. Spot at expiry and a geometric average are jointly lognormal (Margrabe, 1978).
growth, discount = RATE - YIELD, np.exp(-RATE)
times = np.arange(1, 6) / 5
average_variance = VOL**2 * np.minimum.outer(times, times).mean()
average = SPOT * np.exp((growth - VOL**2 / 2) * times.mean() + average_variance / 2)
spread = np.sqrt(VOL**2 + average_variance - 2 * VOL**2 * times.mean())
print(f"geometric average-strike call: {discount * black(SPOT * np.exp(growth), average, spread):.6f}")


def given_first(z, units=0.5):
    """A call at 100 on half of each asset, given the first one's normal."""
    first = units * SPOT * np.exp(growth - VOL**2 / 2 + VOL * z)
    second = units * SPOT * np.exp(RATE + 0.35 * 0.4 * z - (0.35 * 0.4) ** 2 / 2)
    return norm.pdf(z) * (first + second - 100 if first >= 100 else black(second, 100 - first, 0.35 * np.sqrt(1 - 0.4**2)))


print(f"basket call: {discount * integrate.quad(given_first, -9, 9, limit=200)[0]:.6f}")


def phoenix(triggers, coupon_barrier, protection, memory, owed=0, is_knocked_in=False, coupon=0.03, points=4000):
    """Quarterly, by backward quadrature. Paths that stay above the protection follow the reflection principle."""
    step, deviation = 0.25, VOL / 2
    drift, floor = (growth - VOL**2 / 2) * step, np.log(protection / SPOT)
    edges = np.unique([*np.linspace(-1.8, 1.8, points), floor, 0, *np.log(np.array([*triggers, coupon_barrier]) / SPOT).clip(max=1.8)])
    x, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    spots = SPOT * np.exp(x)
    start = np.append(x, 0)[:, None]
    moves = np.exp(-RATE * step) * norm.pdf(x, start + drift, deviation) * widths
    stays = moves * -np.expm1(-2 * (start - floor).clip(0) * (x - floor).clip(0) / deviation**2)
    arrears = range(owed + len(triggers) + 1)
    value = {(hit, n): np.minimum(spots / SPOT, 1) if hit else np.ones_like(x) for hit in (0, 1) for n in arrears}
    for trigger in reversed(triggers):
        before = {}
        for hit, n in value:
            paid, missed = coupon * (n + 1), value[hit, min(n + 1, arrears[-1]) if memory else 0]
            before[hit, n] = np.where(spots >= trigger, 1 + paid, np.where(spots >= coupon_barrier, paid + value[hit, 0], missed))
        rolled = {(hit, n): moves @ before[1, n] + (0 if hit else stays @ (before[0, n] - before[1, n])) for hit, n in before}
        value = {state: values[:-1] for state, values in rolled.items()}
    return 100 * rolled[int(is_knocked_in), owed][-1]


print(f"Phoenix with memory: {phoenix([1e9, 105, 100, 95], 85, 75, True):.4f}")
print(f"Phoenix without: {phoenix([1e9, 105, 100, 95], 85, 75, False):.4f}")
print(f"Phoenix knocked in, two coupons owed: {phoenix([100] * 4, 85, 75, True, 2, True):.4f}")
