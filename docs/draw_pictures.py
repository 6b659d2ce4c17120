"""`make pictures`: the gallery, from the commands on its page, and the README's screenshots."""

import contextlib
import re
import shlex
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest

from pac_gui.cli import main
from pac_gui.window.app import application
from pac_gui.window.main import MainWindow
from pac_gui.workspace import teaching
from pac_model import load

DOCS = Path(__file__).parent


def gallery() -> None:
    page = (DOCS / "figures.md").read_text(encoding="utf-8")
    for command in re.findall(r"`pac-lab (export .* -o .*)` \|", page):
        if main([*shlex.split(command), "--dpi", "150"]):
            raise SystemExit(f"failed: {command}")


def screenshots() -> None:
    application()
    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(load("rectangle").replace(m=24), None, Path(home))
        window.menus.actions["failure panel"].trigger()
        window.resize(1440, 900)
        window.show()
        QTest.qWait(1000)
        window.grab().save("window.png")
        window.files.open_built_in("lesson-2-rectangle")
        lesson = window.session.workspace.book.lesson
        chain = [at for at in lesson.places if lesson.slides[at.slide].title == "The chain"]
        window.session.taking(teaching.go)(chain[-1])
        window.resize(1440, 930)
        QTest.qWait(2000)
        window.board.grab().save("slide.png")
        window.close()


if __name__ == "__main__":
    with contextlib.chdir(DOCS / "pictures"):
        gallery()
        screenshots()
