"""Prints the prices in test/market/black.test.ts: Black's out-of-the-money option on a forward of 1, at 50 digits.

Run with Debian's python3-mpmath: /usr/bin/python3 test/references/black.py
"""
from mpmath import exp, mp, mpf, ncdf

mp.dps = 50
CASES = [(0, 0.0001), (1e-5, 0.001), (-0.02, 0.01), (0.1, 0.2), (-0.5, 0.39), (0.5, 0.41), (-3, 0.1), (0.35, 0.01),
         (2.5, 0.3), (-8, 3), (0, 2)]

for case in CASES:
    k, total_vol = map(mpf, case)
    sign, d1 = (1 if k >= 0 else -1), total_vol / 2 - k / total_vol
    price = sign * (ncdf(sign * d1) - exp(k) * ncdf(sign * (d1 - total_vol)))
    print(f"[{case[0]}, {case[1]}, {float(price)!r}],")
