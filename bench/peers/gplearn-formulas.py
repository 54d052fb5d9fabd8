"""Searches each table with gplearn for so many CPU-seconds, on its first four fifths.

Reads {tables, seconds} as JSON on standard input, and prints the share of variance left unexplained on the last fifth.
"""

import json
import sys
import time

import numpy as np
from gplearn.genetic import SymbolicRegressor

FUNCTIONS = ("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos")


def unexplained(table, seconds):
    known, sealed = np.split(np.array(table), [len(table) * 4 // 5])
    model = SymbolicRegressor(generations=0, function_set=FUNCTIONS, metric="mse", warm_start=True, random_state=1)
    end = time.process_time() + seconds
    while time.process_time() < end:
        model.set_params(generations=model.generations + 1).fit(known[:, :-1], known[:, -1])
    return 1 - model.score(sealed[:, :-1], sealed[:, -1])


request = json.load(sys.stdin)
print(json.dumps([unexplained(table, request["seconds"]) for table in request["tables"]]))
