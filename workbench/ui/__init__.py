"""The window. The only package that imports Qt; it never names a method."""

import PySide6  # noqa: F401  (pyqtgraph picks whichever Qt binding is already imported)
