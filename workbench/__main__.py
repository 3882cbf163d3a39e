import gc
import os
import sys


def start() -> int:
    if not (has_console := bool(sys.stderr)):  # a windowed program has no streams
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    # Imports and runs make a great many objects and next to no cycles. The window collects by itself.
    gc.disable()
    from workbench.cli import main

    return main(has_console=has_console)


if __name__ == "__main__":
    sys.exit(start())
