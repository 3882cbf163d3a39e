"""Builds the bundle, tests it, and packs it into dist/: packaging/run python packaging/release.py"""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

from workbench import __version__

root = Path(__file__).resolve().parent.parent
dist, name = root / "dist", f"stepwise-workbench-{__version__}-{platform.system()}-{platform.machine()}".lower()


def run(*command):
    subprocess.run(command, check=True, cwd=root)


run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", "packaging/workbench.spec")
bundle = dist / ("Stepwise Workbench.app" if sys.platform == "darwin" else "workbench")
run(sys.executable, "packaging/smoke_test.py", bundle)
if sys.platform == "darwin":  # a plain zip would lose the .app's links and signature
    run("ditto", "-c", "-k", "--keepParent", bundle, archive := dist / f"{name}.zip")
else:
    archive = shutil.make_archive(dist / name, "zip" if sys.platform == "win32" else "gztar", dist, "workbench")
print("Made", archive)
