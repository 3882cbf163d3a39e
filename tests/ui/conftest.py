import pytest

from tests.driver import Driver
from workbench.ui.application import fit_for_threads


@pytest.fixture
def app(qtbot, tmp_path):
    """The window as it opens. pytest-qt fails the test on any exception raised inside Qt's event loop."""
    with fit_for_threads():
        driver = Driver(tmp_path / "settings.ini")
        yield driver
        driver.close()
