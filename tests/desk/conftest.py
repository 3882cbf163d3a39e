import pytest

from workbench.desk.desk import Desk


@pytest.fixture
def desk():
    yield (made := Desk())
    made.close()
