"""The strikes of 25-delta options in test/api/marks.test.ts, by QuantLib."""
from math import exp, sqrt

import QuantLib as ql

QUOTE = ql.DeltaVolQuote
for kind in (QUOTE.Fwd, QUOTE.Spot, QUOTE.PaFwd, QUOTE.PaSpot):
    strikes = [
        ql.BlackDeltaCalculator(side, kind, 1.3, exp(-0.06), exp(-0.02), 0.12 * sqrt(2)).strikeFromDelta(delta)
        for side, delta in ((ql.Option.Put, -0.25), (ql.Option.Call, 0.25))
    ]
    print(*(f"{strike:.9f}" for strike in strikes))
