"""The terms of everything that the program is made of, from the packages' own files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import Distribution, PackageNotFoundError, distribution

from workbench.ui.theme import RESOURCES

_TERMS = re.compile(r"(?i)(^|/)(licen[cs]e|copying|notice)")


def _packages(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in distribution(name).requires or ():
        needed = re.split(r"[^\w.-]", requirement)[0]
        with suppress(PackageNotFoundError):  # it is for another system
            if "extra ==" not in requirement and (package := distribution(needed)).name not in found:
                found[package.name] = package
                _packages(needed, found)
    return found


def licences() -> Iterator[tuple[str, str]]:
    """Each part's name, and its terms in full."""
    for name, package in sorted(_packages("stepwise-workbench", {}).items(), key=lambda each: each[0].lower()):
        paths = [
            path for path in package.files or () if ".dist-info" in path.parts[0] and _TERMS.search(path.as_posix())
        ]
        named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
        texts = [path.read_binary().decode(errors="replace") for path in paths]
        yield (
            f"{name} {package.version}",
            "\n\n".join([*(each for each in named if len(each) < 200 or not texts), *texts]),
        )
    yield "Inter, the typeface", (RESOURCES / "fonts" / "LICENSE.txt").read_text(encoding="utf-8")
    for path in sorted((RESOURCES / "licences").iterdir()):
        yield path.stem, path.read_text(encoding="utf-8", errors="replace")
