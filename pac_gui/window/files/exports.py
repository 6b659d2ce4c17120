"""Getting figures out of the window: the clipboard, the export dialog, and a lesson's handout."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from ...export import write
from ...export.options import Options
from ...figures import layout
from ...figures.disclosure import rows_note
from ...figures.marks import Figure
from ...figures.theme import Theme
from ...live.view import FigureView
from ...workspace.following import keep_inputs
from ..dialogs import small
from ..dialogs.export import ExportDialog
from ..dialogs.worker import Worker
from ..session import Session
from ..settings import Settings
from .scenes import Files

COPY_WIDTH, COPY_EM = 1800, 40


class Exports:
    def __init__(self, parent: QWidget, session: Session, settings: Settings, files: Files) -> None:
        self._parent, self._session, self._settings, self._files = parent, session, settings, files
        self._tell, self.worker = session.told.emit, Worker(parent)

    def copy(self, figure: Figure | None) -> None:
        """Drawn by the window's own painter, so that it is there to paste at once."""
        session = self._session
        if not figure:
            self._tell("This figure is still being computed.")
            return
        view = FigureView(em=COPY_EM)
        view.set_theme(Theme(session.workspace.theme))
        view.resize(*map(round, layout.frame(figure, COPY_WIDTH, None, COPY_EM).page))
        view.show_figure(figure)
        QGuiApplication.clipboard().setImage(view.grab().toImage())
        view.deleteLater()
        rows = rows_note([session.run.scene] * (session.contents.figures[0] == "stage"))
        self._tell(f"The figure is on the clipboard. {rows}".strip())

    def ask_for_figure(self) -> None:
        session = self._session
        if self.worker.busy:
            self._tell("The handout is still being written.")
            return
        session.set(playing=False)
        start = Options(figure=session.contents.figures[0], runs=session.workspace.runs)
        suggest = self._files.suggestion
        ExportDialog(self._parent, session, start, self.worker, self._settings, suggest).open()

    def ask_for_handout(self) -> None:
        space = self._session.workspace
        assert space.teaching
        lesson, kinds = space.teaching.lesson, "PDF (*.pdf)"
        start = self._files.suggestion(lesson.title, ".pdf")
        if path := small.choose_file(self._parent, "Export the lesson", kinds, start, save=True):
            with self._files.telling():
                keep_inputs(space, path)
                self._tell("Writing the handout…")
                job = write.export_lesson, lesson, path, "light"
                self.worker.submit(lambda done, problem: self._tell(done or problem), *job)
