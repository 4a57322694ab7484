"""Timing and the job protocol. A peer script takes a function name as its argument, and the
function's keyword arguments as JSON on standard input. It prints the return value as JSON."""

import json
import re
import statistics
import sys
import time

WARM_RUNS_SECONDS, SINGLE_RUN_SECONDS, MIN_WARM_RUNS = 0.5, 1, 3


def time_call(call):
    start = time.perf_counter()
    return {"result": call(), "seconds": time.perf_counter() - start}


def measure_median(measure):
    """Applies the repetition rule of measureMedian in src/harness/timing.ts."""
    first = measure()
    if first["seconds"] > SINGLE_RUN_SECONDS:
        return first
    times, deadline = [], time.perf_counter() + WARM_RUNS_SECONDS
    while len(times) < MIN_WARM_RUNS or time.perf_counter() < deadline:
        times.append(measure()["seconds"])
    return {**first, "seconds": statistics.median(times)}


def time_repeatedly(call):
    return measure_median(lambda: time_call(call))


def measure_best_thread_count(measure):
    """Returns the faster of one thread and all threads: small products are often faster on one."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        single_threaded = measure()
    return min(single_threaded, measure(), key=lambda run: run["seconds"])


def run_job(functions):
    """Calls functions[sys.argv[1]], with the camelCase keys of the input converted to snake_case."""
    arguments = {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in json.load(sys.stdin).items()}
    print(json.dumps(functions[sys.argv[1]](**arguments), default=lambda array: array.tolist()))
