import threading
import time

from workbench.core import progress
from workbench.core.parallel import gather
from workbench.core.progress import Progress


def test_a_block_may_itself_work_in_blocks():
    def row(length):
        return sum(gather(abs, range(-length, 0), Progress()))

    assert gather(row, range(40), Progress()) == [n * (n + 1) // 2 for n in range(40)]


def test_workers_wait_for_a_burst_of_the_windows_work_but_not_for_one_that_waits_for_them(monkeypatch):
    monkeypatch.setattr(progress, "LONGEST_WAIT_SECONDS", 60)
    worker = threading.Thread(target=Progress().check)
    with progress.right_of_way():
        worker.start()
        time.sleep(0.02)
        assert worker.is_alive()
    worker.join()
    monkeypatch.setattr(progress, "LONGEST_WAIT_SECONDS", 0.01)
    with progress.right_of_way():
        assert sum(gather(abs, range(1000), Progress())) == 499_500
