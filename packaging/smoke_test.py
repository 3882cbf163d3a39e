"""Runs a built bundle through every method, reader and export: python packaging/smoke_test.py dist/workbench"""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import xlwt
from platformdirs import user_log_path

from workbench.desk.lessons import LESSONS
from workbench.methods import METHODS

MOST_MEBIBYTES = 300
SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "gif": b"GIF8"}


def files_in(folder):
    return {path: path.stat().st_size for path in folder.rglob("*") if path.is_file() and not path.is_symlink()}


@contextmanager
def awkward_copy(bundle, home):
    """Read-only, and with spaces and accents in its path. Nothing may be written into it, even by root."""
    copy = shutil.copytree(bundle, home / "Mes programmes" / "établi größe", symlinks=True)
    before, folders = files_in(copy), [copy, *(path for path in copy.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    try:
        yield copy
        assert files_in(copy) == before, "the program wrote into its own folder"
    finally:
        for folder in folders:
            folder.chmod(0o755)


def tables(folder):
    """One of each kind of file, with 12 rows."""
    table = pd.DataFrame({"größe": np.arange(12) / 2, "weight": np.arange(12) % 5})
    table.to_csv(folder / "a.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    table.to_csv(folder / "a.csv.gz", index=False)
    table.to_csv(folder / "a.zip", index=False)
    table.to_excel(folder / "a.xlsx", index=False)
    table.to_excel(folder / "a.ods", index=False)
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for (down, across), value in np.ndenumerate(table.to_numpy()):
        sheet.write(down, across, value)
    book.save(folder / "a.xls")
    rows = table.to_csv(index=False, header=False)
    (folder / "a.arff").write_text(
        f"@relation a\n@attribute a real\n@attribute b real\n@data\n{rows}", encoding="utf-8"
    )
    np.save(folder / "a.npy", table.to_numpy())
    np.savez(folder / "a.npz", x=table.to_numpy())
    header = bytes([0, 0, 8, 3]) + np.array([12, 4, 4], ">u4").tobytes()
    (folder / "a.idx3-ubyte.gz").write_bytes(gzip.compress(header + bytes(range(192))))
    return sorted(folder.glob("a.*"))


def check_commands(run, home):
    for path in tables(home):
        assert run("describe", path)["rows"] == 12, path
    # A picture also shows that the method's view, and what its formulas need, are in the bundle.
    commands = [(method.id, method.sample, "--figure", f"{method.id}.png") for method in METHODS.values()]
    commands[list(METHODS).index("shifts")] += ("--set", "images=100", "--set", "farthest=1")
    commands += [("hierarchical", "iris", "--set", f"linkage={name}") for name in ("average", "single", "centroid")]
    commands += [(lesson, "--slide", "5", "--figure", f"{lesson}.svg") for lesson in LESSONS]
    commands += [("cart", "iris", "--figure", f"tree.{suffix}") for suffix in SIGNATURES]
    with ThreadPoolExecutor(2) as pool:
        assert all(result["steps"] for result in pool.map(lambda command: run("run", *command), commands))
    for suffix, signature in SIGNATURES.items():
        assert (home / f"tree.{suffix}").read_bytes().startswith(signature)
    written = {"--output": "rows.csv", "--scores": "scores.csv", "--dot": "tree.dot", "--save": "tree.workbench"}
    first = run("run", "cart", "a.xlsx", *(word for pair in written.items() for word in pair))
    assert run("run", "tree.workbench")["metrics"] == first["metrics"]
    assert all((home / name).stat().st_size for name in written.values())


def check_window(program, home, surroundings):
    if sys.platform != "linux":  # what is double-clicked, on the real desktop
        program = program.with_stem("Stepwise Workbench")
        del surroundings["env"]["QT_QPA_PLATFORM"]
    window = subprocess.Popen([program, "tree.workbench"], **surroundings, stderr=subprocess.PIPE)
    time.sleep(4)
    assert window.poll() is None, window.communicate()[1]
    window.kill() if sys.platform == "win32" else window.send_signal(signal.SIGINT)
    window.communicate(timeout=30)
    own_logs = user_log_path("stepwise-workbench", False).glob("*.log") if sys.platform == "win32" else ()
    assert not [log.read_text(encoding="utf-8") for log in (*home.rglob("workbench.log"), *own_logs)]
    if sys.platform == "linux":  # only a window that closed properly leaves its geometry behind
        assert (window.returncode, len(list(home.glob(".config/*/*.conf")))) == (0, 1)
        subprocess.run([program.with_name("add-to-desktop")], **surroundings, check=True, capture_output=True)
        entry = home / ".local/share/applications/stepwise-workbench.desktop"
        assert f'Exec="{program}" %f' in entry.read_text(encoding="utf-8")


def main(bundle):
    size = sum(files_in(bundle).values()) / 2**20
    assert size <= MOST_MEBIBYTES, f"the bundle takes {size:.0f} MiB"
    with tempfile.TemporaryDirectory() as folder, awkward_copy(bundle, home := Path(folder).resolve()) as copy:
        program = copy / {"win32": "workbench.exe", "darwin": "Contents/MacOS/workbench"}.get(sys.platform, "workbench")
        kept = {name: value for name, value in os.environ.items() if name.upper() in ("SYSTEMROOT", "TEMP", "TMP")}
        environment = kept | {"HOME": str(home), "USERPROFILE": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}
        surroundings = {"cwd": home, "env": environment | {"QT_QPA_PLATFORM": "offscreen"}}

        def run(*arguments):
            ended = subprocess.run([program, *arguments], **surroundings, capture_output=True)
            assert (ended.returncode, b"Traceback" in ended.stderr) == (0, False), (arguments, ended.stderr.decode())
            return json.loads(ended.stdout)

        check_commands(run, home)
        check_window(program, home, surroundings)
    print(f"The bundle works, and takes {size:.0f} MiB.")


main(Path(sys.argv[1]))
