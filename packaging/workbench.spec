# Builds dist/workbench: packaging/run pyinstaller packaging/workbench.spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

root = Path(SPECPATH).parent

analysis = Analysis(
    [str(root / "workbench" / "__main__.py")],
    pathex=[str(root)],
    datas=[
        # Its empty __init__.py makes it importable as workbench.resources, as it is in a wheel.
        (str(root / "resources"), "workbench/resources"),
        *collect_data_files("ziamath"),
        *collect_data_files("ziafont"),
        *collect_data_files("latex2mathml"),
    ],
    hiddenimports=["ziamath.fonts", "ziafont.fonts", *collect_submodules("workbench.methods")],
    # Development tools and peers that the libraries import only if they happen to be installed.
    excludes=["CHAID", "faiss", "fastcluster", "kmedoids", "mypy", "pygments", "pytest", "rich", "setuptools", "sklearn", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="workbench")
COLLECT(program, analysis.binaries, analysis.datas, name="workbench")
