"""The controls on the left. Each proposes a scene and shows the current one."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QScrollArea,
    QToolButton,
    QWidget,
)

from pac_model import edits
from pac_model.guarantee import guarantee
from pac_model.limits import MAX_COUNT
from pac_model.scene import DEFAULT_LAYERS, Scene

from ..figures.games import STAGES, bound_formula
from ..figures.text import count
from ..figures.theme import Theme
from ..live.lettering import font, fractions_picture
from ..live.thumbnail import THUMBNAIL, thumbnail
from . import changes
from .chance import ChanceControl
from .document import Document
from .widgets import Fold, NumberField, button, column, holding, named, row, text, wide

WIDTH = 244


class Sidebar(QScrollArea):
    def __init__(self, document: Document, actions: dict[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self._document, self._actions, self._theme = document, actions, Theme("light")
        self._drawn: dict[str, object] = {}
        self._boxes: dict[str, QCheckBox] = {}
        self.epsilon = ChanceControl(document, "epsilon", "Allowed error ε")
        self.delta = ChanceControl(document, "delta", "Failure chance δ")
        self.formula, self.bound, self.reason = text(), text(bold=True), text(muted=True, wrap=True)
        self.formula.setAccessibleName("The bound's formula")
        self.density_heading = text("Density", bold=True)
        self.thumbnails = [self._thumbnail_button() for _ in range(6)]
        self.learner = named(QComboBox(), "Learner")
        self.learner.activated.connect(
            lambda i: document.edit(learner=document.scene.game.learners[i])
        )
        self.target = [
            NumberField(f"Target's {name} edge", partial(self._type_target, *divmod(index, 2)))
            for index, name in enumerate(("left", "right", "bottom", "top"))
        ]
        self._axis_names, self._dashes = [text(), text("y")], [text("to", muted=True) for _ in "xy"]
        self.noise = {
            name: NumberField(f"Chance that a {name} label flips", partial(self._type_noise, name))
            for name in ("positive", "negative")
        }
        self.setObjectName("sidebar")
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._body())
        actions["assumptions"].toggled.connect(lambda: QTimer.singleShot(30, self, self._show_foot))

    def _show_foot(self) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _body(self) -> QWidget:
        actions, grid, target = self._actions, QGridLayout(), QGridLayout()
        grid.setSpacing(1)
        for index, thumb in enumerate(self.thumbnails):
            grid.addWidget(thumb, *divmod(index, 3))
        for axis in range(2):
            cells = (
                self._axis_names[axis],
                self.target[2 * axis],
                self._dashes[axis],
                self.target[2 * axis + 1],
            )
            for place, widget in enumerate(cells):
                target.addWidget(widget, axis, place)
        target.setSpacing(4)
        tools = (
            wide(button(actions[n], w))
            for n, w in (("shape", ""), ("paint", ""), ("import", "Data…"))
        )
        layers = list(STAGES["rectangle"].layer_names)
        more = column(
            *(self._check(name) for name in layers if name not in DEFAULT_LAYERS), spacing=0
        )
        for field in self.noise.values():
            field.setFixedWidth(62)
        broken = column(
            row(text("Flip + with chance"), None, self.noise["positive"]),
            row(text("Flip − with chance"), None, self.noise["negative"]),
            *map(self._check, ("shift", "edit test", "hole")),
            row(
                wide(button(actions["place"], "Place by hand")), button(actions["unplace"], "Clear")
            ),
            spacing=3,
        )
        body = column(
            *self.epsilon.rows(),
            *self.delta.rows(),
            row(self.formula, None, self.bound, spacing=2),
            self.reason,
            6,
            self.density_heading,
            grid,
            row(*tools, spacing=4),
            6,
            text("Target", bold=True),
            target,
            6,
            row(text("Learner", bold=True), self.learner),
            6,
            text("Show", bold=True),
            column(*map(self._check, DEFAULT_LAYERS), spacing=0),
            Fold(actions["layers panel"], "More layers", holding(more)),
            Fold(actions["assumptions"], "Break an assumption", holding(broken)),
            None,
            spacing=3,
        )
        body.setContentsMargins(12, 10, 10, 6)
        return holding(body, "controls")

    def _check(self, name: str) -> QCheckBox:
        action = self._actions[name]
        box = self._boxes[name] = QCheckBox(action.text())
        box.clicked.connect(action.trigger)
        return box

    def _thumbnail_button(self) -> QToolButton:
        made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setCheckable(True)
        made.setProperty("thumbnail", True)
        made.setIconSize(QSize(*THUMBNAIL))
        made.setFont(font(11))
        made.clicked.connect(lambda: self._choose(made))
        return wide(made)

    def _choose(self, thumb: QToolButton) -> None:
        thumb.setChecked(True)
        changes.choose_density(self._document, thumb.text())

    def _type_target(self, axis: int, end: int, value: float) -> None:
        scene = self._document.scene
        other = scene.target.ranges[axis][1 - end]
        target = scene.target.with_range(axis, value, other)
        self._document.propose(edits.with_target(scene, target))

    def _type_noise(self, name: str, value: float) -> None:
        self._document.edit(**{f"noise_{name}": value})

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme

    def _is_new(self, part: str, key: object) -> bool:
        """Whether a part that is slow to draw needs drawing again."""
        key = key, self._theme, self.devicePixelRatioF()
        new, self._drawn[part] = self._drawn.get(part) != key, key
        return new

    def follow(self, scene: Scene) -> None:
        self.epsilon.follow(scene)
        self.delta.follow(scene)
        self._show_bound(scene)
        self._show_density(scene)
        if self._is_new("game", scene.concept):
            self.learner.clear()
            self.learner.addItems(
                [STAGES[scene.concept].learner_names[n] for n in scene.game.learners]
            )
            plane = scene.game.dims == 2
            self._axis_names[0].setText("x" if plane else "c")
            self.target[0].setAccessibleName("Target's left edge" if plane else "Threshold c")
            for widget in (
                self._axis_names[1],
                *self._dashes,
                *self.target[1:],
                self._boxes["hole"],
            ):
                widget.setVisible(plane)
        self.learner.setCurrentIndex(scene.game.learners.index(scene.learner))
        for index, value in enumerate(sum(scene.target.ranges, ())):
            self.target[index].show_value(value, scene.domain.size[index // 2])
        for name, field in self.noise.items():
            field.show_value(getattr(scene, f"noise_{name}"))
        for name, box in self._boxes.items():
            action = self._actions[name]
            box.setText(action.text())
            box.setChecked(action.isChecked())
            box.setEnabled(action.isEnabled())

    def _show_bound(self, scene: Scene) -> None:
        promise, maths = guarantee(scene), bound_formula(scene)
        if not self._is_new("bound", (promise, maths)):
            return
        for label in (self.formula, self.bound):
            label.setVisible(bool(maths))
        self.formula.setPixmap(
            fractions_picture(maths, 15, self._theme["ink"], self.devicePixelRatioF())
        )
        size = promise.sample_size
        self.bound.setText(
            f"→ {count(size)}" + " samples" * (promise.kind == "lecture" and size < 1000)
            if size
            else ""
        )
        far = "This is past the 1,000,000 samples that can be played." * ((size or 0) > MAX_COUNT)
        self.reason.setText(far or promise.reason)
        self.reason.setVisible(bool(far) or promise.kind != "lecture")

    def _show_density(self, scene: Scene) -> None:
        document = self._document
        if self._is_new("thumbnails", scene.domain):
            for thumb, (name, parts) in zip(
                self.thumbnails, edits.presets(scene.domain).items(), strict=True
            ):
                thumb.setText(name)
                thumb.setAccessibleName(f"{name} density")
                thumb.setIcon(
                    QIcon(thumbnail(parts, scene.domain, self._theme, self.devicePixelRatioF()))
                )
        editing = "Training density" if document.editing == "density" else "Test density"
        self.density_heading.setText(editing if scene.test_density else "Density")
        chosen = changes.preset_name(document)
        for thumb in self.thumbnails:
            thumb.setChecked(thumb.text() == chosen)
