import os
import sys
import threading
import time

import pytest

from workbench.core import progress
from workbench.core.parallel import gather
from workbench.core.progress import Progress


def test_a_block_may_itself_work_in_blocks():
    def row(length):
        return sum(gather(abs, range(-length, 0), Progress()))

    assert gather(row, range(40), Progress()) == [n * (n + 1) // 2 for n in range(40)]


def test_workers_wait_for_a_burst_of_the_windows_work_but_not_for_one_that_waits_for_them(monkeypatch):
    monkeypatch.setattr(progress, "WAITING_SECONDS", (0, 60))
    worker = threading.Thread(target=Progress().check)
    with progress.right_of_way():
        worker.start()
        time.sleep(0.02)
        assert worker.is_alive()
    worker.join()
    monkeypatch.setattr(progress, "WAITING_SECONDS", (0, 0.01))
    with progress.right_of_way():
        assert sum(gather(abs, range(1000), Progress())) == 499_500


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere threads have no priority of their own")
def test_blocks_give_up_priority_only_beside_a_window(monkeypatch):
    def priorities():
        return set(gather(lambda _: os.getpriority(os.PRIO_PROCESS, threading.get_native_id()), range(9), Progress()))

    monkeypatch.setattr(progress._Way, "has_window", False)
    own = os.getpriority(os.PRIO_PROCESS, os.getpid())
    with progress.window_first():
        assert priorities() == {min(own + 8, 19)}
    assert priorities() == {own}
