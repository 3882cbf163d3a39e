"""Checks a built bundle: python packaging/smoke_test.py dist/workbench/workbench"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workbench.methods import METHODS

program = Path(sys.argv[1]).resolve()
with tempfile.TemporaryDirectory() as home:
    surroundings = {"cwd": home, "env": os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": home}}
    commands = [[method.id, method.sample] for method in METHODS.values()]
    for command in [*commands, ["hierarchical", "iris", "--set", "linkage=average"]]:
        printed = subprocess.run([program, "run", *command], check=True, stdout=subprocess.PIPE, **surroundings)
        print(*command, "ran", json.loads(printed.stdout)["steps"], "steps")

    workbook = Path(__file__).parent.parent / "tests" / "cases" / "r14_error_cells.xlsx"
    subprocess.run([program, "describe", workbook.resolve()], check=True, stdout=subprocess.DEVNULL, **surroundings)

    window = subprocess.Popen([program], stderr=subprocess.PIPE, text=True, **surroundings)
    time.sleep(5)
    window.send_signal(signal.SIGINT)
    complaints = window.communicate(timeout=30)[1]
    # Only a window that opened and closed properly leaves its geometry behind.
    if window.returncode or "Traceback" in complaints or not any(Path(home).rglob("*.conf")):
        sys.exit(f"The window failed with status {window.returncode}:\n{complaints}")
    print("The window opened and closed")
