"""Times work on one thread of BLAS, or a peer on every core."""

import os
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

HEADING = "| Work | Ours | Peer | Peer's time | Ratio | Target |\n|---|---|---|---|---|---|"


def timed(work, threads=1, most=3):
    """The best of `most` runs, or of as many runs as start within eight seconds."""
    times = []
    while len(times) < most and sum(times) < 8:
        with threadpool_limits(threads):
            started = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - started)
    return min(times), result


def timed_peer(work, most=3):
    return timed(work, os.cpu_count(), most)


def row(ours, peer, theirs, target):
    return (
        f"{ours:.3g} s",
        peer,
        f"{theirs:.3g} s",
        f"{theirs / ours:#.2g}×".replace(".×", "×"),
        f"{target}×" if target else "",
    )


def resident_mebibytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
