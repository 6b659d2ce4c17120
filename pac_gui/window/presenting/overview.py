"""All the slides at once, to jump to one."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from ...figures.theme import Theme
from ...lessons.lesson import Place
from ...live.lettering import blank, font
from ...workspace import teaching
from ...workspace.state import Workspace
from ..session import Session
from .preview import Preview

DRAWN_AT, GAP = QSize(960, 540), 14


class Overview(QListWidget):
    """Covers its parent. The pictures are drawn one at a time, so that it opens at once."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setObjectName("overview")
        self.setAccessibleName("All slides")
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self._session, self._drawn_for = session, object()
        self._preview: Preview | None = None
        self._waiting: list[int] = []
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._draw_next)
        self.itemClicked.connect(self._jump)
        self.hide()

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def follow(self, space: Workspace, *, here: bool = True) -> None:
        book, wanted = space.book, here and space.mode.name == "overview"
        if not (wanted and book):
            self._timer.stop()
            self.hide()
            return
        parent = self.parentWidget()
        assert parent
        self.setGeometry(parent.rect())
        if self._drawn_for != (key := (book.lesson, space.theme, self.size())):
            self._drawn_for = key
            self._list(space)
        if self.isHidden():
            self.setCurrentRow(book.place.slide)
            self.show()
            self.raise_()
            self.setFocus()
        self._timer.start()

    def _list(self, space: Workspace) -> None:
        slides = space.lesson_open[0].lesson.slides
        across, type_size = 4 if len(slides) <= 16 else 5, max(self.height() // 54, 12)
        width = (self.width() - 2 * GAP) // across - GAP
        size = QSize(width, width * DRAWN_AT.height() // DRAWN_AT.width())
        self.clear()
        self.setFont(font(type_size))
        self.setIconSize(size)
        self.setGridSize(size + QSize(GAP, GAP + 2 * type_size))
        paper = QIcon(blank(size.width(), size.height(), 1, Theme(space.theme)["paper"]))
        for number, slide in enumerate(slides, 1):
            self.addItem(QListWidgetItem(paper, f"{number}  {slide.title}"))
        self.setCurrentRow(space.lesson_open[0].place.slide)
        self._waiting = list(range(len(slides)))

    def _draw_next(self) -> None:
        space = self._session.workspace
        if not (self._waiting and space.book):
            self._timer.stop()
            return
        if not self._preview:
            self._preview = Preview(space)
            self._preview.setParent(self)
            self._preview.resize(DRAWN_AT)
            self._preview.hide()
        index, preview = self._waiting[0], self._preview
        place, shown = space.book.lesson.nearest(Place(index, 10**6)), preview.session.workspace
        key = space.book.lesson, place, space.theme
        if not (shown.book and (shown.book.lesson, shown.book.place, shown.theme) == key):
            preview.show_place(space, place)
        elif not preview.session.busy:
            preview.session.show()
            if not preview.session.busy:
                self.item(self._waiting.pop(0)).setIcon(
                    self._icon(preview.grab(), Theme(space.theme))
                )

    def _icon(self, picture: QPixmap, theme: Theme) -> QIcon:
        size = self.iconSize() * picture.devicePixelRatio()
        picture = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        with QPainter(picture) as painter:
            painter.setPen(QColor(theme["rule"]))
            painter.drawRect(0, 0, self.iconSize().width() - 1, self.iconSize().height() - 1)
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint it
        return icon

    def _jump(self, item: QListWidgetItem) -> None:
        self._session.taking(teaching.go)(Place(self.row(item)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._jump(self.currentItem())
        else:
            super().keyPressEvent(event)
