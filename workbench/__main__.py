import gc
import sys


def start() -> int:
    gc.disable()  # importing makes a great many objects and next to no garbage
    from workbench.cli import main

    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
