"""Backtests moving-average rules in numba, plainly and in blocks that fit the cache.

Reads {path, windows, cost, first} as JSON on standard input, and prints [{name, seconds, sharpe, megabytes}].
"""

import json
import resource
import sys
import time

import numba
import numpy as np

BLOCK = 2048
# The plain loop takes the same time for every rule, so it runs one in this many.
PLAIN_STRIDE = 20


@numba.njit(fastmath=True)
def plain(price, windows, cost, first):
    totals = np.zeros((len(windows), 2))
    for rule, (fast, slow) in enumerate(windows):
        quick, lasting = price[first - fast : first].sum(), price[first - slow : first].sum()
        held, total, squares = np.sign(quick * slow - lasting * fast), 0.0, 0.0
        for row in range(first, len(price) - 1):
            quick += price[row] - price[row - fast]
            lasting += price[row] - price[row - slow]
            position = np.sign(quick * slow - lasting * fast)
            gain = position * (price[row + 1] / price[row] - 1) - cost * abs(position - held)
            held, total, squares = position, total + gain, squares + gain * gain
        totals[rule] = total, squares
    return totals


@numba.njit(fastmath=True)
def blocked(price, windows, cost, first):
    totals, positions = np.zeros((len(windows), 2)), np.empty(BLOCK + 1)
    for start in range(first, len(price) - 1, BLOCK):
        rows = min(BLOCK, len(price) - 1 - start)
        sums = np.cumsum(price[start - first : start + rows] - price[start])
        moves = price[start + 1 : start + rows + 1] / price[start : start + rows] - 1
        for rule, (fast, slow) in enumerate(windows):
            now, quick, lasting = sums[first - 1 :], sums[first - 1 - fast :], sums[first - 1 - slow :]
            for row in range(rows + 1):
                lead = (now[row] - quick[row]) * slow - (now[row] - lasting[row]) * fast
                positions[row] = (lead > 0) - (lead < 0)
            total, squares = 0.0, 0.0
            for row in range(rows):
                gain = positions[row + 1] * moves[row] - cost * abs(positions[row + 1] - positions[row])
                total, squares = total + gain, squares + gain * gain
            totals[rule, 0] += total
            totals[rule, 1] += squares
    return totals


def timed(name, backtest, stride):
    windows, first = np.array(request["windows"])[::stride].copy(), request["first"]
    backtest(np.ones(2 * first), windows, request["cost"], first)
    start = time.process_time()
    price = np.fromfile(request["path"])
    mean, square = backtest(price, windows, request["cost"], first)[0] / (len(price) - 1 - first)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    seconds = stride * (time.process_time() - start)
    return {"name": name, "seconds": seconds, "sharpe": mean / (square - mean**2) ** 0.5, "megabytes": megabytes}


request = json.load(sys.stdin)
runs = [timed(f"numba, plain, from one rule in {PLAIN_STRIDE}", plain, PLAIN_STRIDE), timed("numba, blocked by hand", blocked, 1)]
print(json.dumps(runs))
