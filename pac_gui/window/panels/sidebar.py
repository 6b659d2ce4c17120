"""The controls on the left. Each proposes a scene and shows the current one."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPalette
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QToolButton, QWidget

from pac_model.guarantee import guarantee
from pac_model.scene import DEFAULT_LAYERS, Scene

from ...figures.stages import stage_of
from ...figures.stages.stage import LAYER_NAMES
from ...figures.text import bound_formula, count
from ...figures.theme import Theme
from ...live.lettering import font, fractions_picture
from ...live.thumbnail import THUMBNAIL, thumbnail
from ...workspace import editing
from ...workspace.state import Workspace
from ..session import Session
from ..widgets import (
    Fold,
    NumberField,
    button,
    column,
    holding,
    opaque,
    reveal_folds,
    row,
    text,
    wide,
)
from .chance import ChanceControl
from .learners import Learners

WIDTH = 244


class Sidebar(QScrollArea):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._actions, self._theme = session, actions, Theme("light")
        self._drawn: dict[str, object] = {}
        self._boxes: dict[str, QCheckBox] = {}
        self.epsilon = ChanceControl(session, "epsilon", "Allowed error ε")
        self.delta = ChanceControl(session, "delta", "Failure chance δ")
        self.formula, self.bound, self.reason = text(), text(bold=True), text(muted=True, wrap=True)
        self.formula.setAccessibleName("The bound's formula")
        self.density_heading = text("Density", bold=True)
        self.thumbnails = [self._thumbnail_button() for _ in range(6)]
        self.learners = Learners(session, actions)
        self.target = [
            NumberField("", partial(self._type_target, *divmod(index, 2))) for index in range(4)
        ]
        self._captions, self._dashes = [text(), text()], [text("to", muted=True) for _ in range(2)]
        self.noise = {
            name: NumberField(f"Chance that a {name} label flips", session.setter(f"noise_{name}"))
            for name in ("positive", "negative")
        }
        self.setObjectName("sidebar")
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._body())
        reveal_folds(self)

    def _body(self) -> QWidget:
        actions, grid, target = self._actions, QGridLayout(), QGridLayout()
        grid.setSpacing(1)
        for index, thumb in enumerate(self.thumbnails):
            grid.addWidget(thumb, *divmod(index, 3))
        for axis in range(2):
            low, high = self.target[2 * axis : 2 * axis + 2]
            for at, widget in enumerate((self._captions[axis], low, self._dashes[axis], high)):
                target.addWidget(widget, axis, at)
        target.setSpacing(4)
        tools = (
            *map(button, (actions["shape"], actions["paint"])),
            button(actions["import"], "Data…"),
        )
        more = column(*(self._check(n) for n in LAYER_NAMES if n not in DEFAULT_LAYERS), spacing=0)
        for field in self.noise.values():
            field.setFixedWidth(62)
        place = button(actions["place"], "Place by hand")
        clear = button(actions["unplace"], "Clear")
        broken = column(
            row(text("Flip + with chance"), None, self.noise["positive"]),
            row(text("Flip − with chance"), None, self.noise["negative"]),
            *map(self._check, ("shift", "edit test", "hole")),
            row(wide(place), clear),
            spacing=3,
        )
        body = column(
            *(*self.epsilon.rows(), *self.delta.rows()),
            *(row(self.formula, None, self.bound, spacing=2), self.reason, 6),
            *(self.density_heading, grid, row(*map(wide, tools), spacing=4), 6),
            *(text("Target", bold=True), target, 6),
            *(self.learners, 6),
            *(text("Show", bold=True), column(*map(self._check, DEFAULT_LAYERS), spacing=0)),
            Fold(actions["layers panel"], "More layers", holding(more)),
            Fold(actions["assumptions"], "Break an assumption", holding(broken)),
            None,
            spacing=3,
        )
        body.setContentsMargins(12, 10, 10, 6)
        return opaque(holding(body), QPalette.ColorRole.AlternateBase)

    def _check(self, name: str) -> QCheckBox:
        action, box = self._actions[name], self._boxes.setdefault(name, QCheckBox())

        def follow() -> None:
            box.setText(action.text())
            box.setChecked(action.isChecked())
            box.setEnabled(action.isEnabled())

        follow()
        action.changed.connect(follow)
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
        thumb.setChecked(True)  # even if it is chosen already, and nothing changes
        self._session.taking(editing.choose_density)(thumb.text())

    def _type_target(self, row: int, column: int, value: float) -> None:
        self._session.apply(lambda space: editing.type_target(space, row, column, value))

    def _is_new(self, part: str, key: object) -> bool:
        """Whether a part that is slow to draw needs drawing again."""
        key = key, self._theme, self.devicePixelRatioF()
        new, self._drawn[part] = self._drawn.get(part) != key, key
        return new

    def follow(self, space: Workspace) -> None:
        scene, concept, self._theme = space.scene, space.scene.concept_class, Theme(space.theme)
        self.epsilon.follow(scene)
        self.delta.follow(scene)
        self._show_bound(space.shown)
        densities = (
            scene.concept,
            scene.domain,
            scene.density,
            scene.test_density,
            space.density_field,
        )
        if self._is_new("density", densities):
            self._show_density(space)
        self.show_target(space)
        self._boxes["hole"].setVisible(concept.holed)
        self.learners.follow(space)
        for name, field in self.noise.items():
            field.show_value(getattr(scene, f"noise_{name}"))

    def show_target(self, space: Workspace) -> None:
        rows, names = editing.target_fields(space), iter(stage_of(space.scene.concept).field_names)
        new = self._is_new("target", space.scene.concept)
        for index, (caption, dash) in enumerate(zip(self._captions, self._dashes, strict=True)):
            own = rows[index] if index < len(rows) else editing.FieldRow("", "", 0, [])
            caption.setText(own.caption)
            dash.setText("to" * own.is_range)
            fields = self.target[2 * index : 2 * index + 2]
            for field, value in zip(fields, own.values, strict=False):
                field.show_value(value, space.scene.domain.size[own.key == "y"])
                if new:
                    field.setAccessibleName(name := next(names))
                    field.setToolTip(name)
            for widget, needed in zip((caption, dash, *fields), (1, 2, 1, 2) * new, strict=False):
                widget.setVisible(len(own.values) >= needed)

    def _show_bound(self, scene: Scene) -> None:
        promise = guarantee(scene)
        maths = bound_formula(promise)
        if not self._is_new("bound", (promise, maths, scene.most_m)):
            return
        ink, size = self._theme["ink"], promise.sample_size
        self.formula.setVisible(bool(maths))
        self.bound.setVisible(bool(size))
        self.formula.setPixmap(fractions_picture(maths, 15, ink, self.devicePixelRatioF()))
        unit = " samples" * (not maths or (promise.kind == "lecture" and (size or 0) < 1000))
        self.bound.setText(f"{'→' if maths else 'Bound:'} {count(size)}{unit}" if size else "")
        most = scene.most_m
        far = f"This is past the {most:,} samples that can be played." * ((size or 0) > most)
        self.reason.setText(far or promise.reason)
        self.reason.setVisible(bool(far) or promise.kind != "lecture")

    def _show_density(self, space: Workspace) -> None:
        scene = space.scene
        if self._is_new("thumbnails", (scene.domain, scene.concept)):
            ready, ratio = scene.presets, self.devicePixelRatioF()
            for thumb, (name, parts) in zip(self.thumbnails, ready.items(), strict=True):
                thumb.setText(name)
                thumb.setAccessibleName(f"{name} density")
                thumb.setIcon(QIcon(thumbnail(parts, scene.domain, self._theme, ratio)))
        which = "Training density" if space.density_field == "density" else "Test density"
        self.density_heading.setText(which if scene.test_density else "Density")
        chosen = editing.preset_name(space)
        for thumb in self.thumbnails:
            thumb.setChecked(thumb.text() == chosen)
