from workbench.core.parallel import gather
from workbench.core.progress import Progress


def test_a_block_may_itself_work_in_blocks():
    def row(length):
        return sum(gather(abs, range(-length, 0), Progress()))

    assert gather(row, range(40), Progress()) == [n * (n + 1) // 2 for n in range(40)]
