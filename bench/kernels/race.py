"""Races Pewter on ordinary compute kernels, on one thread: some that it was tuned on, and some not.

Contenders take turns, and each keeps its least CPU time, or for lavapipe its least wall-clock time. A
ratio is a contender's time over that of Pewter's machine code. The run fails if their results differ.
"""

import argparse
import functools
import math
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Callable

import workloads
from contenders import Contender, on_lavapipe, on_native_code, on_pewter, on_pocl

CALL = "one_call"
MAKERS: dict[str, Callable[[str, workloads.Workload], Contender | None]] = {
    "pewter": functools.partial(on_pewter, tier="compile"),
    "interpreter": functools.partial(on_pewter, tier="interpret"),
    "pocl": on_pocl,
    "lavapipe": on_lavapipe,
    "native": on_native_code,
}
COLUMNS = {"Software GPU": ["pocl", "lavapipe"], "Native code": ["native"],
           "Interpreter": ["interpreter"], "PoCL": ["pocl"], "Lavapipe": ["lavapipe"]}


# Each contender has a process of its own, so that PoCL gets the LLVM that it was built with.

@functools.lru_cache(1)
def contender_for(who: str, row: str) -> Contender | None:
    if row == CALL:
        return None if who in ("native", "lavapipe") else MAKERS[who]("saxpy", workloads.one_small_call())
    return MAKERS[who](row, workloads.make(row))


def first_result(who: str, row: str) -> workloads.Array | None:
    contender = contender_for(who, row)
    if not contender:
        return None
    if contender.runs:
        contender.runs[-1]()
    return contender.output()


def least_milliseconds(who: str, row: str) -> float:
    contender = contender_for(who, row)
    assert contender
    if contender.time:
        return contender.time()
    batch = 200 if row == CALL else 1
    times: list[float] = []
    while len(times) < 2 or sum(times) < 0.03:
        for run in contender.runs:
            start = time.process_time()
            for _ in range(batch):
                run()
            times.append(time.process_time() - start)
    return 1000 * min(times) / batch


def race(row: str, processes: dict[str, ProcessPoolExecutor], rounds: int) -> dict[str, float]:
    results = {who: result for who, process in processes.items()
               if (result := process.submit(first_result, who, row).result()) is not None}
    for who, result in results.items():
        if not workloads.agree(row, results["pewter"], result):
            sys.exit(f"{row}: the result of {who} differs from Pewter's")
    times = dict.fromkeys(results, math.inf)
    for _ in range(rounds):
        for who in times:
            times[who] = min(times[who], processes[who].submit(least_milliseconds, who, row).result())
    return times


def format_ratios(ratios: dict[str, float]) -> str:
    return "".join(f" {ratios[column]:.2f}x |" if column in ratios else " |" for column in COLUMNS)


def ratios_of(times: dict[str, float]) -> dict[str, float]:
    """A column has the fastest of its contenders."""
    return {column: min(present) / times["pewter"] for column, contenders in COLUMNS.items()
            if (present := [times[who] for who in contenders if who in times])}


def geometric_means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {column: statistics.geometric_mean(ratios) for column in COLUMNS
            if (ratios := [row[column] for row in rows if column in row])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=[*workloads.WORKLOADS, CALL])
    parser.add_argument("--rounds", type=int, default=3, help="0 only compares the results")
    parser.add_argument("--without", choices=list(MAKERS)[1:], action="append", default=[])
    options = parser.parse_args()
    processes = {who: ProcessPoolExecutor(1) for who in MAKERS if who not in options.without}
    results: dict[str, dict[str, float]] = {}
    print(f"| Kernel | Pewter | {' | '.join(COLUMNS)} |\n{'|---' * (2 + len(COLUMNS))}|", flush=True)
    for row in options.rows:
        times = race(row, processes, options.rounds)
        if options.rounds:
            results[row] = ratios_of(times)
            print(f"| {row} | {times['pewter']:.3f} ms |{format_ratios(results[row])}", flush=True)
    for label, names in ("tuned", workloads.TUNED), ("untuned", workloads.UNTUNED):
        rows = [results[name] for name in names if name in results]
        print(f"| Geometric mean, {label} | |{format_ratios(geometric_means(rows))}")


if __name__ == "__main__":
    main()
