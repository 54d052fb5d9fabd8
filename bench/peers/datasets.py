"""Parses a file of ticks on one thread, with NumPy and, if it is installed, with Polars."""

import importlib.util
import json
import multiprocessing
import os
import resource
import sys
import time

os.environ["POLARS_MAX_THREADS"] = "1"


def numpy_reader():
    import numpy

    return lambda path: numpy.loadtxt(
        path, delimiter=",", skiprows=1, dtype=[("time", "datetime64[ms]"), ("price", "f8"), ("size", "f8")]
    )


def polars_reader():
    import polars

    return lambda path: polars.read_csv(path, schema_overrides={"time": polars.Datetime("ms", "UTC")})


def measure(reader, path):
    read = reader()
    start = time.process_time()
    read(path)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


path = json.load(sys.stdin)["path"]
results = {}
for name, reader in {"NumPy": numpy_reader, "Polars": polars_reader}.items():
    if importlib.util.find_spec(name.lower()):
        # A process for each, so that each has its own peak of memory.
        with multiprocessing.get_context("fork").Pool(1) as pool:
            results[name] = pool.apply(measure, (reader, path))
print(json.dumps(results))
