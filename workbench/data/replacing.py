"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from workbench.core.errors import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a place to write. It takes the file's place only when whole, so a failure loses nothing."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".workbench-{uuid4().hex[:12]}.part"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise Refusal(f"{path.name} is read-only. Choose another name.")
        draft.touch(exist_ok=False)
        with suppress(OSError):  # there may be no old file, or no permissions on this drive
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        # Windows will not replace a file that is open.
        hint = " If it is open in another program, close it there." * (
            isinstance(error, PermissionError) and os.name == "nt"
        )
        raise Refusal(f"{path.name or path} cannot be written: {error.strerror or error}.{hint}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
