"""The middle of the window: the stage or a chart, and in a lesson or a presentation the words."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from pac_model.shapes import Box

from ...figures import FIGURES, build
from ...figures.marks import Figure
from ...figures.theme import Theme
from ...lessons import numbers, slide
from ...lessons.numbers import Facts
from ...live.lettering import font, formula_picture
from ...live.painting import rectangle
from ...live.view import FigureView
from ...workspace import playback
from ...workspace.state import Workspace
from ..session import Session
from .stage_view import CURSORS, StageView


class ChartView(FigureView):
    """A chart by name. It fades while its result is out of date."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self.name = session, ""
        self.choose(name)

    def choose(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self.show_figure(None)
            self.setAccessibleName(FIGURES[name])
            self.viewport().setCursor(CURSORS["hand" if name == "runs" else ""])

    def follow(self, space: Workspace, facts: Facts) -> None:
        self.set_theme(Theme(space.theme))
        if figure := build.figure(self.name, *facts):
            self.show_figure(figure)
        else:
            self.fade()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.name == "runs" and self.frame and (many := self._session.background.many):
            error = self.data_at(event.position())[0]
            self._session.apply(lambda space: playback.open_bar(space, many, error))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.name == "runs":
            self.mousePressEvent(event)
        else:
            enlarged = self.name == self._session.workspace.figure
            self._session.set(figure="stage" if enlarged else self.name)


class Board(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.stage = session, StageView(session)
        self.charts = ChartView(session, "error"), ChartView(session, "error")
        for view in (self.stage, *self.charts):
            view.setParent(self)
        self.theme, self.zoom = Theme("light"), 1.0
        self.names, self.words, self._footer = session.contents
        self.lines: list[slide.TextLine] = []
        self.formulas: list[tuple[str, Box]] = []
        #: The first figure as it is drawn, without handles.
        self.main_figure: Figure | None = None
        self._numbers: list[str] = []
        self._arranged: object = None
        self.setMinimumSize(300, 300)
        self.setAccessibleName("Slide")

    def _view(self, index: int) -> StageView | ChartView:
        return self.stage if self.names[index] == "stage" else self.charts[index]

    def follow(self, space: Workspace, facts: Facts, *, stage_too: bool = True) -> None:
        self.names, self.words, self._footer = self._session.contents
        self.theme, self.zoom = Theme(space.theme), space.type_scale
        lines = self.words.numbers if self.words else ()
        self._numbers = [numbers.fill(line, facts) for line in lines]
        self._arrange()
        for index, name in enumerate(self.names):
            view = self._view(index)
            if isinstance(view, ChartView):
                view.choose(name)
                view.follow(space, facts)
                figure = None if view.faded else view.figure
            elif stage_too:
                figure = build.figure(name, *facts)
                assert figure
                figure = view.show_stage(space, replace(figure, title="") if self.words else figure)
            else:
                continue
            if not index:
                self.main_figure = figure

    def take_keys(self) -> None:
        """Keep the focus here, where letters are commands, rather than let it fall into a field."""
        (self if self.stage.isHidden() else self.stage).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self.width(), self.height()
        em = self.zoom * min(max(min(height, width) / 48, 13), 30)
        places: tuple[Box, ...] = (Box((8, 4), (width - 8, height - 4)),)
        lines: list[slide.TextLine] = []
        self.formulas = []
        if self.words:
            plan = slide.plan(self.words, len(self.names), width, height, self.zoom)
            written = plan.write(self.words, self._numbers)
            em, places, self.formulas = plan.figure_em, plan.figures, written.formulas
            lines = [*written.lines, plan.footer(self._footer, height)]
        key = self.names, places, em, self.words, self.theme
        if lines != self.lines:
            self.lines = lines
            said = ("".join(words for words, _ in line.runs) for line in lines)
            self.setAccessibleDescription(" ".join(said))
            self.update(QRect(0, 0, round(places[0].lo[0]), height))
        if key == self._arranged:
            return
        self._arranged = key
        shown = [self._view(index) for index in range(len(self.names))]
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
        with QPainter(self) as painter:
            for line in self.lines:
                own, x = font(line.size, bold=line.bold), line.x
                painter.setFont(own)
                for words, colour in line.runs:
                    painter.setPen(QColor(self.theme[colour]))
                    painter.drawText(QPointF(x, line.y + 0.35 * line.size), words)
                    x += QFontMetricsF(own).horizontalAdvance(words)
            for tex, box in self.formulas:
                width, height = box.size
                picture = formula_picture(tex, self.theme, width, height, self.devicePixelRatioF())
                painter.drawPixmap(round(box.lo[0]), round(box.lo[1]), picture)
