import pytest

from tests.driver import Driver
from workbench.ui.application import fit_for_threads
from workbench.ui.panes.screen import LONGER_THAN_ANY_MOTION


class StillDriver(Driver):
    def settle(self):
        """What a click hits must not depend on how far this machine has got with a glide."""
        super().settle()
        for screen in self.stage.screens:
            if screen.view:
                screen.view.animate(LONGER_THAN_ANY_MOTION)


@pytest.fixture
def app(qtbot, tmp_path):
    """The window as it opens. pytest-qt fails the test on any exception raised inside Qt's event loop."""
    with fit_for_threads():
        driver = StillDriver(tmp_path / "settings.ini")
        yield driver
        driver.close()
