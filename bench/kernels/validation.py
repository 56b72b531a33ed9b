"""Measures what shader validation costs on the kernels of race.py, as machine code on one thread.

The two runs take turns, and each keeps its least CPU time.
"""

import statistics
import sys
import time

import workloads
from contenders import Contender, on_pewter

ROUNDS = 20


def milliseconds(contender: Contender) -> float:
    start = time.process_time()
    contender.runs[0]()
    return 1000 * (time.process_time() - start)


def cost_of(name: str) -> float:
    pair = [on_pewter(name, workloads.make(name), "compile", validate) for validate in (False, True)]
    times = [[milliseconds(each) for each in pair] for _ in range(ROUNDS)]
    plain, validated = min(row[0] for row in times), min(row[1] for row in times)
    print(f"{name:14}{plain:8.2f} ms{validated:8.2f} ms{validated / plain:7.2f}x", flush=True)
    return validated / plain


def main() -> None:
    costs = {name: cost_of(name) for name in sys.argv[1:] or workloads.WORKLOADS}
    for label, names in ("tuned", workloads.TUNED), ("untuned", workloads.UNTUNED):
        if column := [costs[name] for name in names if name in costs]:
            print(f"{label}: geometric mean {statistics.geometric_mean(column):.2f}x, "
                  f"worst {max(column):.2f}x")


if __name__ == "__main__":
    main()
