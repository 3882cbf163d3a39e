"""An error must not leave a method that Qt calls: PySide crashes if one passes through another such method."""

import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

CALLED_BY_QT = re.compile(r"\w+Event|event|paint|draw(Foreground|Path|Polygon|TextItem|Pixmap|Image)|data|headerData")


def _guarded(method: Callable[..., Any], fallback: bool | None) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **named: Any) -> Any:
        try:
            return method(*arguments, **named)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return fallback

    return guarded


class Guarded:
    """A first base for each Qt class with such methods. Their errors are reported on the spot."""

    def __init_subclass__(cls, **named: Any) -> None:
        super().__init_subclass__(**named)
        for name, method in list(vars(cls).items()):
            if callable(method) and CALLED_BY_QT.fullmatch(name):
                setattr(cls, name, _guarded(method, False if name in ("event", "viewportEvent") else None))
