"""Times the workbench beside its peers: python -m tests.benchmarks [words that a case's name must hold]."""

import os
import platform
import sys

from tests.benchmarks import algorithms, reading, timing, window


def main(words):
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for group, heading in ((algorithms, timing.HEADING), (reading, timing.HEADING), (window, window.HEADING)):
        cases = [(name, case) for name, case in group.CASES.items() if all(word in name for word in words)]
        if cases:
            print(f"\n{heading}")
        for name, case in cases:
            print(f"| {name} | {' | '.join(case())} |", flush=True)


main(sys.argv[1:])
