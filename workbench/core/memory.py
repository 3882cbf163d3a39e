"""Linux grants any amount of memory and kills the program when it is used, so large tables ask first."""

import ctypes
import re
import sys
from contextlib import suppress
from pathlib import Path

from workbench.core.errors import TooManyRows

NO_MEMORY = "There is not enough memory for this. Use fewer rows or features."
SMALL = 2**27  # bytes that are not worth asking for


def free_bytes() -> float:
    """Infinite elsewhere: Windows refuses by itself, and macOS swaps."""
    free = [float("inf")]
    with suppress(OSError):
        free += [1024 * int(size) for size in re.findall(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())]
    with suppress(OSError, ValueError, IndexError):  # a cap on this program's control group, or on a container
        group = Path("/sys/fs/cgroup", Path("/proc/self/cgroup").read_text().split("::/")[1].strip())
        used = re.findall(r"(?m)^anon (\d+)", (group / "memory.stat").read_text())[0]
        free.append(int((group / "memory.max").read_text()) - int(used))
    return min(free)


def check_room_for(size: int, what: str) -> None:
    if size > SMALL and size > 0.9 * (free := free_bytes()):
        raise TooManyRows(f"{what} needs {size / 2**30:.1f} GiB of memory, and only {free / 2**30:.1f} GiB is free.")


def hand_back_freed_memory() -> None:
    """The GNU C library would keep it for the rest of the sitting."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
