import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def test_the_wheel_lists_every_subpackage():
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "workbench").rglob("*.py")}
    assert set(SETUPTOOLS["packages"]) == found | {"workbench.resources", "workbench.docs"}


def test_the_wheel_lists_every_resource():
    resources = ROOT / "resources"
    listed = {path for pattern in SETUPTOOLS["package-data"]["workbench.resources"] for path in resources.glob(pattern)}
    assert {path for path in resources.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc")} <= listed
