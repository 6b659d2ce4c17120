"""Getting figures out of the window: the clipboard, the export dialog, and a lesson's handout."""

from importlib.util import find_spec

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
from ..session import Session
from ..settings import Settings
from ..worker import Worker
from .scenes import Files

COPY_WIDTH, COPY_EM = 1800, 40
NO_FIGURE = "This slide has no figure."
#: The ways to export a lesson: the suffix, and whether each click has a page.
HANDOUTS = {"A page a slide": (".pdf", False), "A page a click": (".pdf", True)}
HANDOUTS |= {"A film": (".mp4" if find_spec("av") else ".gif", False)}


class Exports:
    def __init__(self, parent: QWidget, session: Session, settings: Settings, files: Files) -> None:
        self._parent, self._session, self._settings, self._files = parent, session, settings, files
        self._tell, self.worker = session.told.emit, Worker(parent)

    def copy(self, figure: Figure | None) -> None:
        """Drawn by the window's own painter, so that it is there to paste at once."""
        session = self._session
        if not figure:
            self._tell(
                "This figure is still being computed." if session.contents.figures else NO_FIGURE
            )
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
        if not session.contents.figures:
            self._tell(NO_FIGURE)
            return
        session.set(playing=False)
        figures, space = session.contents.figures, session.workspace
        start = Options(
            figure=space.figure if space.figure in figures else figures[0], runs=space.runs
        )
        if space.sheet.uses_own:  # it may import other files, which have changed since
            self.worker.close()
        suggest = self._files.suggestion
        ExportDialog(self._parent, session, start, self.worker, self._settings, suggest).open()

    def ask_for_handout(self) -> None:
        space = self._session.workspace
        lesson = space.lesson_open[0].lesson
        if (
            way := small.ask(self._parent, "Export the lesson as:", *HANDOUTS, "Cancel")
        ) == "Cancel":
            return
        suffix, clicks = HANDOUTS[way]
        start, kinds = (
            self._files.suggestion(lesson.title, suffix),
            f"{suffix[1:].upper()} (*{suffix})",
        )
        if path := small.choose_file(self._parent, "Export the lesson", kinds, start, save=True):
            with self._files.telling():
                keep_inputs(space, path)
                self._tell(f"Writing {path.name}…")
                job = write.export_lesson, lesson, path, Options(clicks=clicks)
                self.worker.submit(lambda done, problem: self._tell(done or problem), *job)
