"""Prints the Heston prices in test/pricing/fourier.test.ts: out-of-the-money options on a forward of 1, at 40 digits.

The textbook characteristic function is integrated on two contours, which must agree. Each leaves the real axis at a
saddle point and leans the way in which the integrand decays, so that it hardly oscillates: Andersen and Lake, "Robust
high-precision option pricing by Fourier transforms" (2018).

Run with Debian's python3-mpmath: /usr/bin/python3 test/references/heston.py
"""
from mpmath import atan2, exp, inf, log, mp, mpc, mpf, nstr, pi, quad, sqrt

mp.dps = 40
# v0, kappa, theta, sigma, rho, years, strike
CASES = [
    (0.04, 1, 0.04, 10, -0.9, 1, 1),
    (0.04, 1, 0.04, 10, -0.9, 1, 0.5),
    (0.04, 1, 0.04, 10, -0.9, 30, 2),
    (0.04, 0.1, 0.09, 10, 0.9, 30, 0.3),
    (0.04, 1, 0.04, 10, -0.7, 1 / 365, 0.9),
    (0.04, 1, 0.04, 10, -0.7, 1 / 365, 1.01),
    (1e-4, 1e-3, 1e-4, 10, -0.999, 2, 0.99),
    (0.09, 2, 0.06, 0.8, -0.7, 30, 10),
    (0.04, 1.5, 0.04, 0.5, -1, 1, 1.1),
    (0.04, 1.5, 0.04, 0.3, -0.7, 1 / 365, 0.8),
    (0.04, 1.5, 0.04, 0.3, -0.7, 0.25, 3),
]


def price(v0, kappa, theta, sigma, rho, years, strike, lean):
    k = log(strike)

    def log_integrand(z):
        beta = kappa - rho * sigma * z
        d = sqrt(mpc(beta**2 - sigma**2 * z * (z - 1)))
        g, decay = (beta - d) / (beta + d), exp(-d * years)
        level = kappa * theta * ((beta - d) * years - 2 * log((1 - g * decay) / (1 - g)))
        return (level + v0 * (beta - d) * (1 - decay) / (1 - g * decay)) / sigma**2 + (1 - z) * k - log(mpc(z * (z - 1)))

    def has_moment(order):
        beta = kappa - rho * sigma * order
        discriminant = beta**2 - sigma**2 * order * (order - 1)
        root = sqrt(abs(discriminant))
        if discriminant < 0:
            return years < 2 * atan2(root, -beta) / root
        return beta >= 0 or years < log((beta - root) / (beta + root)) / root

    # Between the poles the integral is the price less min(1, strike). Beyond them it is the price itself.
    distances = [mpf(1.2) ** n for n in range(-10, 60)]
    orders = [order for order in (1 + x if k >= 0 else -x for x in distances) if has_moment(1.1 * order)]
    alpha = min([mpf(0.5), *orders], key=lambda order: log_integrand(order).real)
    far_drift = k + rho * (v0 + kappa * theta * years) / sigma
    direction = mpc(lean if far_drift > 0 else -lean, 1)
    height = log_integrand(alpha).real
    nodes = [0, *(mpf(2) ** n for n in range(-3, 30)), inf]
    integral = exp(height) * quad(lambda u: (exp(log_integrand(alpha + u * direction) - height) * direction).imag, nodes) / pi
    return integral + min(1, strike) if alpha == 0.5 else integral


for case in CASES:
    first, second = (price(*map(mpf, case), lean) for lean in (0.1, 0.2))
    assert abs(first / second - 1) < 1e-16, (case, first, second)
    print(f"[{', '.join(map(str, case))}, {nstr(first, 15)}],")
