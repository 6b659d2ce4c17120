"""The middle of the window: the stage or a chart, and in a lesson or a presentation the words."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from pac_model.shapes import Box

from ...figures import FIGURES
from ...figures.build import without
from ...figures.facts import Facts
from ...figures.marks import Figure
from ...figures.theme import Theme
from ...lessons import typeset
from ...live import slide
from ...live.painting import rectangle
from ...live.view import FigureView
from ...workspace import playback, shattering
from ...workspace.state import Workspace
from ..session import Session
from .ink import Ink
from .stage_view import CURSORS, StageView

_CURSORS = {"runs": "hand", "labellings": "hand", "by-k": "across"}


def _held(view: FigureView, space: Workspace) -> Box | None:
    return view.figure.view if view.figure and space.dragging else None


class ChartView(FigureView):
    """A chart by name. It fades while its result is out of date."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self.name = session, ""
        self._gesture: object = None
        self.choose(name)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())  # so that the panels share their height by their stretch

    def choose(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self.show_figure(None)
            self.setAccessibleName(FIGURES[name])
            self.viewport().setCursor(CURSORS[_CURSORS.get(name, "")])

    def follow(self, space: Workspace, facts: Facts) -> None:
        self.set_theme(Theme(space.theme))
        held = _held(self, space)
        if figure := self._session.contents.figure(self.name, facts, held=held):
            self.show_figure(figure, dragging=bool(held))
        else:
            self.fade()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.frame:
            return
        session, at, self._gesture = self._session, self.data_at(event.position()), object()
        if self.name == "runs" and (many := session.results.many):
            session.apply(lambda space: playback.open_bar(space, many, at[0]))
        elif self.name == "labellings":
            session.taking(shattering.pick)(at)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        sweep = self._session.results.sweeps.get(self.name)
        if sweep and sweep.over == "k" and self.frame and event.buttons():
            k = min(max(round(self.data_at(event.position())[0]), 1), sweep.values[-1])
            self._session.edit(self._gesture, k=k)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.name in _CURSORS:
            self.mousePressEvent(event)
        elif not self._session.workspace.teaching:
            enlarged = self.name == self._session.workspace.figure
            self._session.set(figure="stage" if enlarged else self.name)


def _resting(space: Workspace) -> bool:
    """On a slide, the newest sample is ringed only while samples arrive."""
    if not (space.teaching and space.book) or space.book.lesson.compact:
        return False
    return not (space.playing or space.teaching.frames)


class Board(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.stage = session, StageView(session)
        self.charts = ChartView(session, "error"), ChartView(session, "error")
        for view in (self.stage, *self.charts):
            view.setParent(self)
        self.ink = Ink(session, self)
        self.theme, self.zoom, self.contents = Theme("light"), 1.0, session.contents
        self.writing = typeset.Writing([], [], [])
        #: The first figure as it is drawn, without handles.
        self.main_figure: Figure | None = None
        self._values: dict[str, str] = {}
        self._settings = ""
        self._arranged: object = None
        self._written: object = None
        self.setAccessibleName("Slide")

    def _view(self, index: int) -> StageView | ChartView:
        return self.stage if self.contents.figures[index] == "stage" else self.charts[index]

    def follow(self, space: Workspace, facts: Facts, *, stage_too: bool = True) -> None:
        self.contents = contents = self._session.contents
        self.theme, self.zoom = Theme(space.theme), space.type_scale
        self._values, self._settings = contents.values(facts), contents.settings(facts.run.scene)
        self._arrange()
        self.ink.follow(space)
        self.main_figure = self.main_figure if contents.figures else None
        for index, name in enumerate(contents.figures):
            view = self._view(index)
            if isinstance(view, ChartView):
                view.choose(name)
                view.follow(space, facts)
                figure = None if view.faded else view.figure
            elif stage_too:
                motion = space.teaching.motion if space.teaching else None
                figure = contents.figure(name, facts, motion, _held(view, space))
                assert figure
                figure = view.show_stage(
                    space, without(figure, "newest") if _resting(space) else figure
                )
            else:
                continue
            if not index:
                self.main_figure = figure

    def take_keys(self) -> None:
        """Keep the focus here, where letters are commands, rather than let it fall into a field."""
        self.stage.clearFocus()  # or it keeps its ring, if Qt passed the focus on as if by Tab
        (self if self.stage.isHidden() else self.stage).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ink.resize(self.size())
        self._arrange()

    def _arrange(self) -> None:
        width, height, (names, words, click, footer) = self.width(), self.height(), self.contents
        em = self.zoom * min(max(min(height, width) / 48, 13), 30)
        whole, count = Box((8, 4), (width - 8, height - 4)), max(len(names), 1)
        shares = [(n / count, (n + 1) / count) for n in range(count)]
        wide = width > 1.2 * height
        places = tuple(whole.part(*[own, (0, 1)][:: 1 if wide else -1]) for own in shares)
        plan = typeset.plan(words, width, height, self.zoom) if words else None
        if plan:
            em, places = plan.figure_em, plan.panes[: len(names)]
        if self._written != (key := (plan, click, self._values, footer, self._settings)):
            self._written = key
            self.writing = plan.write(*key[1:]) if plan else typeset.Writing([], [], [])
            said = ("".join(run.text for run in line.runs) for line in self.writing.lines)
            self.setAccessibleDescription(" ".join(said))
            around = QRegion(self.rect())
            for place in places:
                around -= QRegion(rectangle(place).toRect())
            self.update(around)
        if self._arranged == (layout := (names, places, em, self.theme)):
            return
        self._arranged = layout
        shown = [self._view(index) for index in range(len(names))]
        for view, place in zip(shown, places, strict=False):
            view.set_em(em)
            view.setGeometry(rectangle(place).toRect())
        focused = self.window().focusWidget() in (self, self.stage)
        for view in (self.stage, *self.charts):
            view.setVisible(view in shown)
        if focused:
            self.take_keys()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if words := self.contents.words:
            with QPainter(self) as painter:
                slide.paint(painter, words, self.writing, self.theme, self.devicePixelRatioF())


class Framed(QWidget):
    """Holds a board at a slide's proportions, or with an aspect of 0 at its own."""

    def __init__(self, board: Board, aspect: float = 0.0) -> None:
        super().__init__()
        self._board, self._aspect = board, aspect
        board.setParent(self)
        board.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setObjectName("framed")

    def set_aspect(self, aspect: float) -> None:
        if aspect != self._aspect:
            self._aspect = aspect
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        width, height = self.width(), self.height()
        if self._aspect:
            width, height = width - 2, height - 2
            width, height = (
                min(width, round(height * self._aspect)),
                min(height, round(width / self._aspect)),
            )
        self._board.setGeometry(
            (self.width() - width) // 2, (self.height() - height) // 2, width, height
        )
