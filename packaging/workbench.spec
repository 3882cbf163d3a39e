# Builds dist/workbench, and on macOS also the .app: packaging/run pyinstaller packaging/workbench.spec
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from workbench import __version__

NAME = "Stepwise Workbench"
root, scratch = Path(SPECPATH).parent, Path(workpath)
# Libraries and plug-ins of Qt that are collected for their neighbours' sake, and never loaded.
UNUSED = re.compile(
    r"Qt6?(Qml|Quick|Pdf|VirtualKeyboard|Network|EglFS|EglFs)|opengl32sw|translations"
    r"|plugins/(tls|networkinformation|generic|egldeviceintegrations)|q(eglfs|linuxfb|vnc|vkkhrdisplay|minimal|gtk3)"
    r"|imageformats/(lib)?q(pdf|tiff|webp|wbmp|tga|jpeg)|virtualkeyboard"
    r"|lib(gtk|gdk|cairo|pango|atk|atspi|epoxy|pixman|harfbuzz\.|thai|datrie|fribidi|graphite)|PIL/_(avif|webp|imagingcms|imagingtk)"
    r"|lib(avif|webp|webpmux|webpdemux|sharpyuv|lcms2)-|pyqtgraph/(colors/maps|icons/peegee)"
)


def icon():
    """PyInstaller turns it into an .ico or an .icns."""
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(root / "resources" / "icons" / "workbench.svg")).render(painter)
    image.save(path := str(scratch / "icon.png"))
    return path


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    texts = {"ProductName": NAME, "FileDescription": NAME, "FileVersion": __version__, "ProductVersion": __version__}
    table = info.StringTable("040904B0", [info.StringStruct(*each) for each in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def system_licences(binaries):
    """The terms of the libraries that were taken from a Debian-like system."""
    names = [f"*/{Path(source).name}" for _, source, _ in binaries if source.startswith(("/lib/", "/usr/lib/"))]
    if not names or not shutil.which("dpkg-query"):
        return []
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    files = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"(?m)^([^: ]+):", owners)}
    return [(f"workbench/resources/licences/{name}.txt", str(path), "DATA") for name, path in files.items() if path.exists()]


def used(entries):
    return [entry for entry in entries if not UNUSED.search(Path(entry[0]).as_posix())]


analysis = Analysis(
    [str(root / "workbench" / "__main__.py")],
    pathex=[str(root)],
    datas=[
        # Their __init__.py makes them importable under these names, as they are in a wheel.
        (str(root / "resources"), "workbench/resources"),
        *((str(root / "docs" / pattern), "workbench/docs") for pattern in ("*.md", "__init__.py")),
        *copy_metadata("stepwise-workbench", recursive=True),  # for the licences
        *(each for package in ("ziamath", "ziafont", "latex2mathml") for each in collect_data_files(package)),
    ],
    optimize=2,  # the libraries' docstrings would take 7 MiB of memory
    hiddenimports=["ziamath.fonts", "ziafont.fonts", *collect_submodules("workbench.methods")],
    excludes=[
        # Development tools and peers that the libraries import only if they happen to be installed.
        *("CHAID", "faiss", "fastcluster", "kmedoids", "mypy", "pygments", "pytest", "rich", "setuptools", "sklearn"),
        *("Cython", "odf", "openpyxl", "xlwt", "tkinter", "sqlite3", "readline"),
        *("PySide6.QtNetwork", "ssl", "_ssl", "_hashlib"),  # it never uses the network
        *("PIL.ImageFont", "PIL._imagingft"),
        # Parts of SciPy that the others import only for functions that are not used here.
        *(f"scipy.{part}" for part in ("stats", "optimize", "integrate", "interpolate", "signal", "fft", "io")),
    ],
)
binaries = used(analysis.binaries)
# The record of a package's files names where it was installed from.
datas = [each for each in used(analysis.datas) if not each[0].endswith(("direct_url.json", "uv_cache.json", ".pyc"))]
archive = PYZ(analysis.pure)
OPTIONS = [("O", None, "OPTION")] * 2


def program(name, has_console):
    looks = {} if sys.platform == "linux" else {"icon": icon()}
    looks |= {"version": windows_version()} if sys.platform == "win32" else {}
    return EXE(archive, analysis.scripts, OPTIONS, exclude_binaries=True, name=name, console=has_console, **looks)


# A windowed program cannot print, so on Windows and macOS the command line is its twin.
programs = [program(NAME, False)] if sys.platform != "linux" else []
folder = COLLECT(*programs, program("workbench", True), binaries, datas, system_licences(binaries), name="workbench")

if sys.platform == "linux":
    # Some builds of Python carry 25 MiB of debugging symbols. Libraries from wheels do not survive stripping.
    pythons = [path for pattern in ("libpython*", "python3*/lib-dynload/*") for path in Path(folder.name).glob(f"_internal/{pattern}")]
    subprocess.run(["strip", "--strip-debug", *pythons], check=True)
    for extra in (root / "packaging" / "linux").iterdir():
        shutil.copy(extra, folder.name)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=icon(),
        version=__version__,
        bundle_identifier="stepwise-workbench",
        info_plist={
            "CFBundleExecutable": NAME,
            "LSBackgroundOnly": False,  # PyInstaller would take the twin's console for the whole
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Workspace", "CFBundleTypeExtensions": ["workbench"], "CFBundleTypeRole": "Editor"}
            ],
        },
    )
