"""The main window: it holds the parts, knows the current mode, and refreshes them all one way."""

import math
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QMainWindow, QSlider

from pac_model.scene import Scene

from ..figures import FIGURES
from ..figures.theme import Theme
from ..lessons.numbers import Facts
from ..live.lettering import font
from ..shortcut import icon_file
from . import guidance, style
from .background import Background
from .bars import QuickBar, ToolBar, top_bar
from .board import Board, ChartView
from .changes import after
from .document import Document
from .exports import Exports
from .files import Files, sheet_of
from .follower import Follower
from .guessing import GuessTool
from .menus import Menus
from .on_disk import OnDisk
from .picker import Picker
from .player import Player
from .presenter import Presenter
from .recovery import Recovery
from .results import Results
from .settings import Settings
from .shaping import ShapeTool
from .sidebar import Sidebar
from .stage_view import StageView
from .tools import PaintTool, PlaceTool, TargetTool
from .transport import Transport
from .widgets import Banner, NumberField, OwnKeys, column, holding, row

TITLE_BAR = QSize(8, 48)  # room for the frame that the desktop adds
PANELS = {"run panel": True, "runs panel": True, "failure panel": False}


class MainWindow(QMainWindow):
    """`home` is the folder for settings and for copies of unsaved work."""

    document: Document
    player: Player
    files: Files
    exports: Exports
    picker: Picker
    painter: PaintTool
    presenter: Presenter
    menus: Menus
    results: Results
    stage: StageView
    theme: Theme

    def __init__(
        self, scene: Scene, file: OnDisk | None, home: Path, theme: str | None = None
    ) -> None:
        super().__init__()
        self.settings = Settings(home)
        self._use_theme(theme or self.settings.get("theme", "light"))
        self.document = document = Document(sheet_of(scene, file), self)
        self.player, self.background = Player(document), Background(self)
        self.recovery = Recovery(document, home / "recovery")
        self.files, self.exports = Files(self), Exports(self)
        self.picker = Picker(document, self.background)
        self.shaper, self.painter = ShapeTool(document), PaintTool(document)
        self.tool_name, self.figure_name = "target", "stage"
        self.guess: GuessTool | None = None
        self.menus = Menus(self)
        for name, default in PANELS.items():
            self.menus.actions[name].setChecked(self.settings.get(name, default))
        self._build()
        self.presenter = Presenter(self)
        self.follower = Follower(self)
        self._connect()
        self._spread_theme()
        self.resize((self.screen().availableSize() - TITLE_BAR).boundedTo(QSize(1440, 900)))
        self.restoreGeometry(
            QByteArray.fromHex(self.settings.get("geometry", "").encode("ascii", "ignore"))
        )
        self.refresh()
        self.stage.setFocus()

    def _build(self) -> None:
        document, actions = self.document, self.menus.actions
        self.board = Board(document)
        self.stage = self.board.stage
        self.top_bar = top_bar(actions, self.menus.lists)
        self.sidebar = Sidebar(document, actions)
        self.tool_bar = ToolBar(actions, self.shaper)
        self.results = Results(actions, self.background)
        self.transport = Transport(self.player, actions)
        self.quick_bar = QuickBar(document, actions, self)
        middle = row(
            self.sidebar, column(self.tool_bar, self.board, spacing=0), self.results, spacing=0
        )
        middle.setStretch(1, 1)
        rows = column(self.top_bar, middle, self.transport, spacing=0)
        rows.setStretch(1, 1)
        self._body = holding(rows)
        self.setCentralWidget(self._body)
        self.banner = Banner(self)
        self.setWindowIcon(QIcon(str(icon_file("pac-lab.svg"))))
        self.setAcceptDrops(True)
        self.setMinimumSize(960, 620)

    def _connect(self) -> None:
        for signal in (
            self.document.changed,
            self.player.changed,
            self.stage.touched,
            self.results.runs_chosen,
        ):
            signal.connect(self.refresh)
        self.background.progressed.connect(self._show_progress)
        self.document.refused.connect(self.tell)
        self.document.edited.connect(self.banner.hide)
        for chart in self.findChildren(ChartView):
            chart.bar_clicked.connect(self.picker.open_bar)
            chart.bar_clicked.connect(self.player.pause)
            chart.opened.connect(self.toggle_figure)
        for field in self.findChildren(NumberField):
            field.refused.connect(self.tell)
            field.returnPressed.connect(self.board.take_keys)
        # A click leaves the keys with the stage; only Tab hands them to a control.
        keeper = OwnKeys(self)
        for kind in (QAbstractButton, QSlider, QComboBox):
            for control in self.findChildren(kind):
                control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
                control.installEventFilter(keeper)

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def hiding(self) -> bool:
        """Whether someone is guessing at a hidden target."""
        return bool(self.guess and not self.guess.revealed)

    @property
    def facts(self) -> Facts:
        return Facts(self.document.run, self.background.many, self.background.failure)

    @property
    def _type_size(self) -> int:
        projected = math.ceil(0.025 * min(self.height(), self.width()))
        return projected if self.presenter.presenting else style.TEXT_PIXELS

    def tell(self, words: str) -> None:
        self.banner.tell(
            words[:1].upper() + words[1:] if words.split(" ")[0].isalpha() else words,
            self._type_size,
        )

    def refresh(self) -> None:
        """Show the current scene everywhere."""
        self._show_chrome()  # first, since a field that loses the focus may change the scene
        scene = self.document.run.scene
        self._choose_board()
        wanted = {*self.board.names, *(self.board.words.names() if self.board.words else ())}
        self.background.follow(
            scene,
            runs=bool(
                wanted & {"runs", "failed"}
                or "runs" in scene.layers
                or self.picker.waiting
                or self.results.wants("runs")
            ),
            curve=bool(wanted & {"failure", "needed"} or self.results.wants("failure")),
            playing=self.player.playing or self.presenter.acting,
        )
        self.menus.update()
        facts = self.facts
        self.board.follow(facts)
        if not self.sidebar.isHidden():
            self.sidebar.follow(self.scene)
            self.results.follow_run(facts)
            self.results.follow_many(facts)
        if not self.transport.isHidden():
            self.transport.follow(scene)
            self.tool_bar.follow(*guidance.hint(self))
        self.setWindowTitle(guidance.title(self))
        self.picker.answer()

    def _show_progress(self) -> None:
        facts = self.facts
        self.board.follow(facts, stage_too="runs" in facts.run.scene.layers)
        self.results.follow_many(facts)
        self.picker.answer()

    def _show_chrome(self) -> None:
        presenting, in_lesson = self.presenter.presenting, bool(self.presenter.lesson)
        for widget, shown in (
            (self.top_bar, not presenting),
            (self.transport, not (presenting or in_lesson)),
            (self.tool_bar, not (presenting or in_lesson)),
            (self.sidebar, not (presenting or in_lesson or self.guess)),
            (self.results, not (presenting or in_lesson or self.guess)),
            (self.menuBar(), not presenting),
            (self.quick_bar, self.presenter.shows_controls),
        ):
            if not shown and (focused := self.focusWidget()) and widget.isAncestorOf(focused):
                self.board.take_keys()
            widget.setVisible(shown)
        self._place_quick_bar()

    def _place_quick_bar(self) -> None:
        """Under the slide, or over its foot when only the pointer has called it up."""
        bar, height = self.quick_bar, 0
        floating = self.presenter.presenting and not self.presenter.controls_pinned
        if not bar.isHidden():
            bar.follow(self._type_size, hiding=self.hiding)
            height = bar.sizeHint().height()
            bar.setGeometry(0, self.height() - height, self.width(), height)
            bar.stackUnder(self.banner)
        self._body.setContentsMargins(0, 0, 0, 0 if floating else height)

    def _choose_board(self) -> None:
        presenter, step = self.presenter, self.presenter.step
        if step:
            self.board.set_contents(step.figures, step.words, presenter.footer())
        elif presenter.presenting or self.guess:
            second = "error" if self.figure_name == "stage" else "stage"
            names = (self.figure_name,) if self.guess else (self.figure_name, second)
            self.board.set_contents(names, guidance.free_words(self), presenter.footer())
        else:
            self.board.set_contents((self.figure_name,), None, "")

    def _use_theme(self, name: str) -> None:
        self.theme = Theme("dark" if name == "dark" else "light")
        QApplication.setPalette(style.palette(self.theme))
        QApplication.setFont(font(style.TEXT_PIXELS))
        self.setStyleSheet(style.style_sheet(self.theme))

    def _spread_theme(self) -> None:
        for part in (self.board, self.sidebar, self.results):
            part.set_theme(self.theme)

    def set_theme(self, name: str) -> None:
        self._use_theme(name)
        self._spread_theme()
        self.settings.put("theme", name)

    def toggle_tool(self, name: str) -> None:
        if self.guess:
            self.reset_modes()
            self.document.borrow(None)
        self._use_tool("target" if name == self.tool_name else name)

    def _use_tool(self, name: str) -> None:
        self.tool_name, self.figure_name, self.painter.erases = name, "stage", name == "erase"
        self.painter.pen = None
        kept = {"shape": self.shaper, "paint": self.painter, "erase": self.painter}
        self.stage.set_tool(
            kept.get(name) or (PlaceTool if name == "place" else TargetTool)(self.document)
        )

    def toggle_figure(self, name: str) -> None:
        self.figure_name = "stage" if name == self.figure_name else name
        self.refresh()

    def next_figure(self) -> None:
        self.figure_name = after(FIGURES, self.figure_name)

    def pick_run(self, which: str) -> None:
        self.player.halt()
        self.picker.waiting = which

    def travel(self, undo_or_redo: Callable[[], None]) -> None:
        self.stage.let_go()
        undo_or_redo()

    def reset_tools(self) -> None:
        """Before another scene is shown."""
        self.guess, self.document.mask, self.picker.waiting = None, None, None
        self._use_tool("target")
        self.player.halt()
        self.banner.hide()

    def reset_modes(self) -> None:
        self.presenter.end_lesson()
        self.reset_tools()

    def switch(self, game: str) -> None:
        self.reset_modes()
        self.document.switch(game)

    def start_guessing(self) -> None:
        self.reset_modes()
        self.guess = GuessTool(self.document)
        self.stage.set_tool(self.guess)
        self.guess.begin()

    def reveal(self) -> None:
        assert self.guess
        self.stage.let_go()
        self.guess.reveal()

    def leave(self) -> None:
        """Esc: out of one thing at a time."""
        if not self.presenter.blank.isHidden():
            self.presenter.toggle_blank()
        elif self.presenter.presenting:
            self.presenter.stop_presenting()
        elif self.figure_name != "stage":
            self.figure_name = "stage"
        elif self.tool_name != "target":
            self._use_tool("target")
        elif self.document.borrowed:
            self.switch(self.document.game)
        elif self.scene.view:
            self.document.look(view=None)
        else:
            self.document.set_mask(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.results.setFixedWidth(min(max(round(self.width() * 0.26), 300), 560))
        self._place_quick_bar()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the dragged text
        event.accept()
        self.files.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.release_all():
            event.ignore()
            return
        presenter = self.presenter
        geometry = presenter.windowed if presenter.presenting else self.saveGeometry()
        self.settings.put("geometry", bytes(geometry.data()).hex())
        for name in PANELS:
            self.settings.put(name, self.menus.actions[name].isChecked())
        self.player.halt()
        presenter.halt()
        self.background.stop()
        self.follower.timer.stop()
        self.exports.worker.close()
        self.recovery.close()
