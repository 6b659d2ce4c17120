"""Another click of the lesson, to look at."""

from dataclasses import replace

from PySide6.QtCore import Qt

from ...lessons.lesson import Place
from ...workspace import teaching
from ...workspace.state import Workspace
from ..panels.board import Board
from ..session import Session


def _at(space: Workspace, place: Place) -> Workspace:
    assert space.book
    quiet = space.replace(ink={}, marker="", runs=Workspace.runs, notice="")
    return teaching.open_book(quiet, replace(space.book, place=place))


class Preview(Board):
    """It has a session of its own, so its runs are computed apart from those on show."""

    def __init__(self, space: Workspace) -> None:
        assert space.book
        self.session = session = Session(_at(space, space.book.place))
        super().__init__(session)
        session.setParent(self)
        session.changed.connect(self._show)
        session.progressed.connect(self._show)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.stage.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAutoFillBackground(True)

    def _show(self) -> None:
        self.follow(self.session.workspace, self.session.facts)

    def show_place(self, space: Workspace, place: Place) -> None:
        self.session.apply(lambda _: _at(space, place))
