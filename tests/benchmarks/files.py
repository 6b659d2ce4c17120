"""Whole processes: start-up, export and import."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from .timing import mark, median, ms, side_by_side

HERE = Path(__file__).parent
MAIN = str(HERE.parent.parent / "main.py")
EMPTY = """
import os, pyqtgraph as pg
app, window = pg.mkQApp(), pg.plot()
while not window.windowHandle().isExposed():
    app.processEvents()
app.processEvents()
os._exit(0)
"""
# The real start, which leaves once the window has been painted.
START = r"""
import os, re, sys
from PySide6.QtWidgets import QApplication
def leave(self):
    while not all(w.windowHandle().isExposed() for w in self.topLevelWidgets() if w.isVisible()):
        self.processEvents()
    self.processEvents()
    print(int(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]) / 1024, flush=True)
    os._exit(0)
QApplication.exec = leave
from pac_gui.cli import main
main(sys.argv[1:])
"""


def python(*arguments):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_DATA_HOME": home}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, env=environment).stdout


def timed(*arguments, repeats=5):
    return median(partial(python, *arguments), repeats)


def _against(job, ours, theirs, most):
    ratio = ours / theirs
    return job, ms(ours), ms(theirs), f"{ratio:.2f}×", f"at most {most}×", mark(ratio <= most)


def start_up():
    "Start-up"
    yield "job", "PAC Lab", "empty pyqtgraph window", "ratio", "target", "met"
    starts = [partial(python, "-c", each) for each in (START, EMPTY)]
    yield _against("to the first painted window", *side_by_side(starts, 7), 2)
    megabytes = float(python("-c", START, "rectangle", "-m", 10**6))
    yield (
        "memory with 1,000,000 samples",
        f"{megabytes:.0f} MB",
        "",
        "",
        "400 MB",
        mark(megabytes <= 400),
    )
    for arguments in (["--help"], ["bound", "rectangle", "--epsilon", "0.1", "--delta", "0.05"]):
        seconds = timed(MAIN, *arguments)
        yield f"`pac-lab {arguments[0]}`", ms(seconds), "", "", "300 ms", mark(seconds <= 0.3)
    for command in ("run", "trials", "curve"):
        yield (
            f"`pac-lab {command} typical-person`",
            ms(timed(MAIN, command, "typical-person")),
            *[""] * 4,
        )


def export():
    "Export from the command line"
    yield "job", "PAC Lab", "plain matplotlib", "ratio", "target", "met"
    with tempfile.TemporaryDirectory() as folder:
        for job, suffix, m, most, repeats in (
            ("PDF", "pdf", 40, 1.2, 7),
            ("GIF, 200 frames", "gif", 199, 0.5, 1),
        ):
            path = f"{folder}/figure.{suffix}"
            ours = timed(MAIN, "export", "rectangle", "-m", m, "-o", path, repeats=repeats)
            yield _against(
                job, ours, timed(HERE / "plain_matplotlib.py", path, m, repeats=repeats), most
            )
        for suffix in ("pdf", "svg"):
            path = Path(folder, f"million.{suffix}")
            seconds = timed(
                MAIN, "export", "rectangle", "-m", 10**6, "--width", "17cm", "-o", path, repeats=1
            )
            size = path.stat().st_size / 1e6
            yield (
                f"{suffix.upper()}, 1,000,000 samples",
                f"{ms(seconds)}, {size:.1f} MB",
                "",
                "",
                "5 MB",
                mark(size < 5),
            )


def tables():
    "Import from the command line"
    yield "rows", "time", "target", "met"
    with tempfile.TemporaryDirectory() as folder:
        table, limit = f"{folder}/table.csv", 2.0
        for count in (100_000, 1_000_000):
            values = np.random.default_rng(0).normal(100, 15, (count, 3))
            np.savetxt(table, values, "%.5f", ",", header="a,b,c", comments="")
            seconds = timed(
                MAIN, "import", table, "--x", "a", "--y", "c", "-o", f"{folder}/s.toml", repeats=1
            )
            yield f"{count:,}", ms(seconds), ms(limit), mark(seconds <= limit)
            limit = 10 * seconds
