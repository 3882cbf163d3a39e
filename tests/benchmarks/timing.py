"""Times work on one thread of BLAS, or a peer on every core."""

import gc
import os
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

HEADING = "| Work | Ours | Peer | Peer's time | Ratio | Target |\n|---|---|---|---|---|---|"


PROGRAM_HEADING = (
    "| Work | Ours | Peer | Peer's time | Ratio | Target | Window | Pause | Command | Memory |\n" + "|---" * 10 + "|"
)


class Time(float):
    """Seconds, with the figures of the same work through the window and the command line."""

    def __new__(cls, seconds, more=()):
        time = super().__new__(cls, seconds)
        time.more = more
        return time


def timed(work, threads=1, most=3):
    """The best of `most` runs, or of as many runs as start within eight seconds. No side collects cycles meanwhile."""
    times, collects = [], gc.isenabled()
    gc.disable()
    while len(times) < most and sum(times) < 8:
        with threadpool_limits(threads):
            started = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - started)
    if collects:
        gc.enable()
    return min(times), result


def timed_peer(work, most=3):
    return timed(work, os.cpu_count(), most)


def ratio(ours, theirs):
    return f"{theirs / ours:.0f}×" if theirs > 10 * ours else f"{theirs / ours:#.2g}×".replace(".×", "×")


def row(ours, peer="", theirs=None, target=None):
    beside = (f"{theirs:.3g} s", ratio(ours, theirs)) if theirs else ("", "")
    return f"{ours:.3g} s", peer, *beside, f"{target}×" if target else "", *getattr(ours, "more", ())


def resident_mebibytes(process="self"):
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
