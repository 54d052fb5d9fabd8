"""Compiles each tree with numba. Reads {trees, rows} as JSON on standard input, and prints [{seconds, compiling}]."""

import json
import re
import sys
import time

import numba
import numpy as np

LOOP = """
def run(table, out):
    for row in range(len(out)):
        a, b, c, d = table[0, row], table[1, row], table[2, row], table[3, row]
        out[row] = {}
"""


def timed(text, table):
    scope = {"sin": np.sin, "cos": np.cos, "exp": np.exp, "log": np.log, "single": np.float32}
    # Numba compiles only Python source, and the tree is our own.
    exec(LOOP.format(re.sub(r"\d+\.\d+", r"single(\g<0>)", text)), scope)  # noqa: S102
    run, out = numba.njit(fastmath=True, error_model="numpy")(scope["run"]), np.empty_like(table[0])
    before = time.process_time()
    run(table, out)
    start, runs = time.process_time(), 0
    while time.process_time() < start + 0.3:
        run(table, out)
        runs += 1
    return {"seconds": (time.process_time() - start) / runs, "compiling": start - before}


request = json.load(sys.stdin)
columns = np.random.default_rng(1).uniform(1, 2, (4, request["rows"])).astype(np.float32)
# The first compilation also loads the compiler.
timed("a", columns)
print(json.dumps([timed(text, columns) for text in request["trees"]]))
