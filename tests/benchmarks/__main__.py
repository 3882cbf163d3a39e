"""Times the workbench beside its peers: python -m tests.benchmarks [--quick] [words that a case's name must hold].

With --quick, the methods are not also timed through the window and the command line.
"""

import os
import platform
import sys
import traceback

from tests.benchmarks import algorithms, growth, reading, timing, untuned, window

GROUPS = (
    (algorithms, timing.PROGRAM_HEADING),
    (untuned, untuned.HEADING),
    (growth, growth.HEADING),
    (reading, timing.HEADING),
    (window, window.HEADING),
)


def main(words):
    os.environ["PYTHONDONTWRITEBYTECODE"] = ""  # an installed program has its bytecode
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    failures = 0
    for group, heading in GROUPS:
        cases = {
            name: case
            for name, case in group.CASES.items()
            if all(word in f"{name} {group.__name__}" for word in words)
        }
        if cases:
            print(f"\n{heading}")
        for name, case in cases.items():
            try:
                print(f"| {name} | {' | '.join(case())} |", flush=True)
            except AssertionError:
                failures += 1
                print(f"| {name} | FAILED |\n{traceback.format_exc()}", flush=True)
    return bool(failures)


sys.exit(main([word for word in sys.argv[1:] if word != "--quick"]))
