import os
import threading

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def no_leaked_threads():
    yield
    # The pool for block-wise work lasts as long as the program.
    leaked = [t.name for t in threading.enumerate() if t is not threading.main_thread() and "blocks" not in t.name]
    assert not leaked
