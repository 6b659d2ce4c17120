"""Getting figures out of the window: the clipboard, the export dialog, and a lesson's handout."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from pac_model import InputError

from ..export import write
from ..export.options import Options
from ..figures import layout
from ..figures.disclosure import rows_note
from ..live.view import FigureView
from . import dialogs
from .export_dialog import ExportDialog
from .worker import Worker

if TYPE_CHECKING:
    from .main import MainWindow

COPY_WIDTH, COPY_EM = 1800, 40


class Exports:
    def __init__(self, window: MainWindow) -> None:
        self._window, self.worker = window, Worker(window)

    def copy(self) -> None:
        """Drawn by the window's own painter, so that it is there to paste at once."""
        window = self._window
        figure = window.board.main_figure
        if not figure:
            window.tell("This figure is still being computed.")
            return
        view = FigureView(em=COPY_EM)
        view.set_theme(window.theme)
        view.resize(*map(round, layout.frame(figure, COPY_WIDTH, None, COPY_EM).page))
        view.show_figure(figure)
        QGuiApplication.clipboard().setImage(view.grab().toImage())
        view.deleteLater()
        rows = rows_note([window.document.run.scene] * (window.board.names[0] == "stage"))
        window.tell(f"The figure is on the clipboard. {rows}".strip())

    def ask_for_figure(self) -> None:
        window = self._window
        if self.worker.busy:
            window.tell("The handout is still being written.")
            return
        window.player.pause()
        start = Options(figure=window.board.names[0], runs=window.background.runs)
        scene, suggest = window.document.run.scene, window.files.suggestion
        ExportDialog(
            window, scene, start, self.worker, window.settings, suggest, window.tell, self._keep
        ).open()

    def _keep(self, path: Path, carries_scene: bool) -> None:
        """A figure may be exported over the one that it came from, if it still holds the scene."""
        own = self._window.document.sheet.origin
        self._window.files.keep_inputs(path, resaving=own if carries_scene else None)

    def ask_for_handout(self) -> None:
        window, lesson = self._window, self._window.presenter.lesson
        assert lesson
        start = window.files.suggestion(lesson.title, ".pdf")
        if path := dialogs.choose_file(
            window, "Export the lesson", "PDF (*.pdf)", start, save=True
        ):
            try:
                window.files.keep_inputs(path)
            except InputError as error:
                window.tell(str(error))
                return
            window.tell("Writing the handout…")
            self.worker.submit(
                lambda done, problem: window.tell(done or problem),
                write.export_lesson,
                lesson,
                path,
                "light",
            )
