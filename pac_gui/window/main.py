"""The main window: it puts the parts together, and has each show the session's workspace."""

import math
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMainWindow,
    QSlider,
    QWidget,
)

from pac_model.files.learner_file import LearnerFile
from pac_model.scene import Scene

from ..figures.theme import Theme
from ..icons import icon_file
from ..lessons import pictures
from ..lessons.lesson import Lesson
from ..live.lettering import font
from ..workspace import authoring, guidance, own_learner
from ..workspace.book import Book
from ..workspace.modes import document_of, first_workspace
from ..workspace.on_disk import OnDisk
from ..workspace.state import Workspace
from . import style
from .clock import Clock
from .dialogs import small
from .files.exports import Exports
from .files.places import Places
from .files.scenes import Files
from .menus import Menus
from .panels.bars import QuickBar, ToolBar, TopBar
from .panels.board import Board, Framed
from .panels.editor import Editor
from .panels.results import Results
from .panels.sidebar import Sidebar
from .panels.transport import Transport
from .presenting.clicker import blank_by_place
from .presenting.full_screen import FullScreen
from .presenting.overview import Overview
from .presenting.podium import Podium
from .session import Session
from .settings import Settings
from .widgets import Banner, NumberField, OwnKeys, column, holding, row

TITLE_BAR = QSize(8, 48)  # room for the frame that the desktop adds
ROOM_FOR_BOTH = 1100  # the width at which the editor leaves the sidebar its place
REMEMBERED_PANELS = ("run panel", "runs panel", "failure panel", "by-m panel", "by-k panel")


class MainWindow(QMainWindow):
    """`home` is the folder for settings and for copies of unsaved work."""

    def __init__(
        self, found: Scene | Lesson, file: OnDisk | None, home: Path, theme: str | None = None
    ) -> None:
        super().__init__()
        self.settings = settings = Settings(home)
        self.places = Places(settings, self)
        own = found.own if isinstance(found, Scene) else None
        document = document_of(found.replace(own=None) if isinstance(found, Scene) else found, file)
        space = first_workspace(
            self.places.resumed(document) if isinstance(document, Book) else document
        )
        space = own_learner.put_on(space, own) if isinstance(own, LearnerFile) else space
        self._theme = "dark" if (theme or settings.get("theme", "light")) == "dark" else "light"
        panels = frozenset(n for n in REMEMBERED_PANELS if settings.get(n, n in space.panels))
        self._moves, notice = settings.get("motion", True), space.notice
        space = space.replace(theme=self._theme, panels=panels, moves=self._moves, notice="")
        self.session = session = Session(space, self)
        self._steady: object = None
        self._style()
        self.files = Files(self, session, settings, self.places, home / "recovery")
        self.board = Board(session)
        self.exports = Exports(self, session, settings, self.files)
        self.menus = Menus(self.menuBar(), session, self.files, self._handlers())
        self._build()
        self.clock = Clock(session)
        self.full_screen = FullScreen(self, self.quick_bar, session, settings)
        self.podium = Podium(self, self.full_screen, session, self.menus.actions)
        self._connect()
        self.resize((self.screen().availableSize() - TITLE_BAR).boundedTo(QSize(1440, 900)))
        geometry = settings.get("geometry", "").encode("ascii", "ignore")
        self.restoreGeometry(QByteArray.fromHex(geometry))
        session.show()
        self.board.take_keys()
        if notice:
            self.tell(notice)

    def _handlers(self) -> dict[str, Callable[[], object]]:
        files, session = self.files, self.session
        return {
            "open": files.ask_to_open,
            "import": files.ask_to_import,
            "paste": files.paste,
            "save": lambda: files.save(session.workspace.document_key),
            "save as": lambda: files.save_as(session.workspace.document_key),
            "new lesson": lambda: files.replace(authoring.new_book(session.workspace)),
            "open learner": files.ask_for_learner,
            "new learner": files.new_learner,
            "stop learner": session.remote.toggle,
            "export": self.exports.ask_for_figure,
            "handout": self.exports.ask_for_handout,
            "copy": lambda: self.exports.copy(self.board.main_figure),
            "labels": lambda: small.edit_labels(self, session),
            "keys": lambda: small.show_keys(self._nearest, self.menus.actions, session.workspace),
            "about": lambda: small.about(self),
            "quit": self.close,
        }

    def _build(self) -> None:
        session, actions = self.session, self.menus.actions
        self.top_bar = TopBar(actions, self.menus.lists)
        self.sidebar, self.results = Sidebar(session, actions), Results(session, actions)
        self.tool_bar, self.transport = ToolBar(session, actions), Transport(session, actions)
        self.quick_bar = QuickBar(session, actions, self)
        self._framed = Framed(self.board)
        self.overview = Overview(session, self._framed)
        self.editor: Editor | None = None  # made when it is first wanted, to spare start-up
        centre = column(self.tool_bar, self._framed, spacing=0)
        self._middle = middle = row(self.sidebar, centre, self.results, spacing=0)
        middle.setStretch(1, 1)
        rows = column(self.top_bar, middle, self.transport, spacing=0)
        rows.setStretch(1, 1)
        self._body = holding(rows)
        self.setCentralWidget(self._body)
        self.banner = Banner(self)
        self.setWindowIcon(QIcon(str(icon_file("pac-lab.svg"))))
        self.setAcceptDrops(True)
        self.setMinimumSize(960, 510)  # 768 px at 125%, less a task bar and a title bar

    def _connect(self) -> None:
        self.session.changed.connect(self._show)
        self.session.progressed.connect(self._show_progress)
        self.session.told.connect(self.tell)
        self.session.edited.connect(self.banner.hide)
        self.session.remote.recovered.connect(self.banner.hide)
        self._tame(self)

    def _tame(self, controls: QWidget) -> None:
        for field in controls.findChildren(NumberField):
            field.refused.connect(self.tell)
            field.returnPressed.connect(self.board.take_keys)
        # A click leaves the keys with the stage; only Tab hands them to a control.
        keeper = OwnKeys(self)
        for kind in (QAbstractButton, QSlider, QComboBox):
            for control in controls.findChildren(kind):
                control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                control.installEventFilter(keeper)

    @property
    def _type_size(self) -> int:
        projected = math.ceil(0.025 * min(self.height(), self.width()))
        return projected if self.session.workspace.presentation else style.TEXT_PIXELS

    @property
    def _nearest(self) -> QWidget:
        """The window that the user is looking at, which is not the hall's if there is another."""
        return self.podium.presenter or self

    def tell(self, words: str) -> None:
        sentence = words[:1].upper() + words[1:] if re.match("[a-z]{2,} ", words) else words
        (self.podium.presenter or self).banner.tell(sentence, self._type_size)

    def _style(self) -> None:
        QApplication.setPalette(style.palette(Theme(self._theme)))
        QApplication.setFont(font(style.TEXT_PIXELS))
        self.setStyleSheet(style.style_sheet(Theme(self._theme)))

    def _show(self) -> None:
        space = self.session.workspace
        if space.theme != self._theme:
            self._theme = space.theme
            self.settings.put("theme", space.theme)
            self._style()
        if space.moves != self._moves:
            self._moves = space.moves
            self.settings.put("motion", space.moves)
        self.menus.follow(space)
        steady, self._steady = self._steady, guidance.all_but_target(space)
        if steady and steady == self._steady:
            self._show_figures(space)
            self.sidebar.show_target(space)
            return
        self.places.follow(space.book, editing=space.editing)
        self._show_chrome(space)
        self.clock.follow(space)
        self._show_figures(space)
        self._show_controls(space)
        self.setWindowTitle(guidance.title(space).replace("[*]", "[*][*]"))  # Qt's own placeholder
        if self.full_screen.follow(space.presentation):
            self.board.take_keys()
            self.banner.hide()
        self.podium.follow()
        had_keys = self.overview.hasFocus()
        self.overview.follow(space, here=not self.podium.presenter)
        if had_keys and self.overview.isHidden():
            self.board.take_keys()

    def _show_figures(self, space: Workspace) -> None:
        self.board.follow(space, facts := self.session.facts)
        if not self.results.isHidden():
            self.results.follow(space, facts)

    def _show_controls(self, space: Workspace) -> None:
        """Hidden ones fall behind, so this must follow whatever may bring one back."""
        for panel in (self.top_bar, self.sidebar, self.transport, self.tool_bar):
            if not panel.isHidden():
                panel.follow(space)

    def _show_progress(self) -> None:
        space, facts = self.session.workspace, self.session.facts
        for board in (
            self.board,
            *([self.podium.presenter.board] if self.podium.presenter else []),
        ):
            board.follow(space, facts, stage_too="runs" in space.shown.layers)
        if not self.results.isHidden():
            self.results.follow_many(space, facts)
            self.sidebar.learners.follow(space)

    def _show_chrome(self, space: Workspace) -> None:
        show, results, editing = space.presentation, guidance.has_results(space), space.editing
        slides = bool(space.teaching) and not editing
        quick = show.controls_pinned or show.pointer_low if show else slides
        if editing and not self.editor:
            self.editor = Editor(self.session, self.menus.actions)
            self._middle.addWidget(self.editor)
            self.editor.left.connect(self.board.take_keys)
            self._tame(self.editor)
        self._framed.set_aspect(16 / 9 if editing else 0)
        for widget, shown in (
            *((bar, not show) for bar in (self.menuBar(), self.top_bar)),
            (self.tool_bar, not (show or slides)),
            (self.transport, not (show or slides or space.scene.labelling)),
            (self.sidebar, results or (editing and self.width() >= ROOM_FOR_BOTH)),
            (self.results, results),
            (self.quick_bar, quick),
            *([(self.editor, editing)] if self.editor else []),
        ):
            if not shown and (focused := self.focusWidget()) and widget.isAncestorOf(focused):
                self.board.take_keys()
            widget.setVisible(shown)
        self._place_quick_bar(space)
        if editing and self.editor:
            self.editor.follow(space)

    def _place_quick_bar(self, space: Workspace) -> None:
        """Under the slide, or over its foot when only the pointer has called it up."""
        bar, height = self.quick_bar, 0
        floating = space.presentation and not space.presentation.controls_pinned
        if not bar.isHidden():
            bar.follow(space, self._type_size)
            height = bar.sizeHint().height()
            bar.setGeometry(0, self.height() - height, self.width(), height)
            bar.stackUnder(self.banner)
        self._body.setContentsMargins(0, 0, 0, 0 if floating else height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.results.setFixedWidth(min(max(round(self.width() * 0.26), 300), 560))
        self._show_chrome(self.session.workspace)
        self._show_controls(self.session.workspace)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        blank_by_place(event, self.menus.actions["blank"])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the dragged text
        event.accept()
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        if self.editor and self.session.workspace.editing and paths and pictures.is_one(paths[0]):
            self.editor.add_picture(paths[0])
        else:
            self.files.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.release_all():
            event.ignore()
            return
        self.settings.put("geometry", bytes(self.full_screen.windowed.data()).hex())
        for name in REMEMBERED_PANELS:
            self.settings.put(name, name in self.session.workspace.panels)
        self.session.blockSignals(True)
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.session.background.stop()
        self.session.remote.close()
        self.places.write()
        self.podium.close()
        self.exports.worker.close()
        self.files.recovery.close()
