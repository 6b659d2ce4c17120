"""The workspace: the open scenes, the place in them, and one mode."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pac_model.arrays import Point
from pac_model.densities.paint import Canvas
from pac_model.scene import Scene
from pac_model.shapes import Shape

from ..lessons.lesson import Lesson, Step
from .on_disk import OnDisk
from .sheet import Sheet

LEARNERS_LAYERS = frozenset({"samples", "hypothesis"})
GUESSERS_LAYERS = frozenset({"density", "samples"})
MODES = frozenset({"exploring", "guessing", "revealed", "teaching"})
#: Stands for the sheet that a lesson or a round of guessing has, so as not to touch the user's own.
BORROWED = ""


@dataclass(frozen=True)
class Exploring:
    name = "exploring"


@dataclass(frozen=True)
class Guessing:
    sheet: Sheet
    guess: Shape
    revealed: bool = False

    @property
    def name(self) -> str:
        return "revealed" if self.revealed else "guessing"


@dataclass(frozen=True)
class Teaching:
    name = "teaching"
    sheet: Sheet
    lesson: Lesson
    file: OnDisk | None
    index: int = 0
    acted: bool = False
    #: The scenes that the step's action has still to show, and the seconds between them.
    frames: tuple[Scene, ...] = ()
    seconds: float = 0.0

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]


@dataclass(frozen=True)
class Presentation:
    screen: str = ""  # empty for the usual one
    blank: bool = False
    controls_pinned: bool = False
    pointer_low: bool = False


class Hold(NamedTuple):
    """What pressing here would do: `drag` is given the pointer, at first and as it moves."""

    cursor: str
    drag: Callable[[Workspace, Point], Workspace]


@dataclass(frozen=True)
class Workspace:
    #: The user's own scene for each concept class that they have opened.
    sheets: Mapping[str, Sheet]
    concept: str
    mode: Exploring | Guessing | Teaching = dataclasses.field(default_factory=Exploring)
    presentation: Presentation | None = None

    figure: str = "stage"
    learners_view: bool = False
    panels: frozenset[str] = frozenset({"run panel", "runs panel"})
    theme: str = "light"
    type_scale: float = 1.0

    playing: bool = False
    speed: int = 8
    runs: int = 1000
    #: "failed" or "worst", until the runs that it will be picked from have been computed.
    picking: str = ""

    tool: str = "target"
    #: Which density the thumbnails and tools change, if the scene has two.
    edits_test: bool = False
    #: The piece of a shape, or the part of a density, that the keys act on.
    selected: int = 0
    hold: Hold | None = None
    pen: Point | None = None
    brush: float = 0.07
    #: What is being painted, and the density that it was last committed as.
    canvas: tuple[Canvas, object] | None = None

    #: Something for the window to say, once.
    notice: str = ""

    def replace(self, **changes: Any) -> Workspace:
        return dataclasses.replace(self, **changes)

    @property
    def sheet_key(self) -> str:
        return self.concept if isinstance(self.mode, Exploring) else BORROWED

    def sheet_at(self, key: str) -> Sheet:
        return self.sheets[key] if key or isinstance(self.mode, Exploring) else self.mode.sheet

    @cached_property
    def sheet(self) -> Sheet:
        return self.sheet_at(self.sheet_key)

    @cached_property
    def scene(self) -> Scene:
        return self.sheet.scene

    @cached_property
    def shown(self) -> Scene:
        """The scene with only the layers that may be seen just now."""
        if self.hiding:
            return self.scene.replace(layers=GUESSERS_LAYERS)
        return self.scene.replace(layers=LEARNERS_LAYERS) if self.learners_view else self.scene

    @property
    def hiding(self) -> bool:
        return self.mode.name == "guessing"

    @property
    def guessing(self) -> Guessing | None:
        return self.mode if isinstance(self.mode, Guessing) else None

    @property
    def teaching(self) -> Teaching | None:
        return self.mode if isinstance(self.mode, Teaching) else None

    @property
    def density_field(self) -> str:
        return "test_density" if self.edits_test and self.scene.test_density else "density"

    def with_sheet(self, sheet: Sheet, key: str | None = None) -> Workspace:
        """In place of the sheet on show, unless another is named."""
        key = self.sheet_key if key is None else key
        if key or isinstance(self.mode, Exploring):
            return self.replace(sheets={**self.sheets, key: sheet})
        return self.replace(mode=dataclasses.replace(self.mode, sheet=sheet))

    def looking(self, **position: Any) -> Workspace:
        """Play, scrub, resample or zoom."""
        scene = self.scene.replace(**position)
        return self.with_sheet(dataclasses.replace(self.sheet, scene=scene))

    def with_scene(self, scene: Scene, gesture: object = None) -> Workspace:
        return self.with_sheet(self.sheet.edited(scene, gesture))

    def edited(self, gesture: object = None, **changes: Any) -> Workspace:
        return self.with_scene(self.scene.replace(**changes), gesture)

    def with_tool(self, tool: str) -> Workspace:
        return self.replace(tool=tool, figure="stage", selected=0, hold=None, pen=None)

    def entering(self, mode: Exploring | Guessing | Teaching) -> Workspace:
        """Another scene is about to be shown, so all that was going on in this one ends."""
        calm = {"learners_view": False, "playing": False, "picking": "", "edits_test": False}
        return self.with_tool("target").replace(mode=mode, canvas=None, **calm)


#: Takes one workspace to the next, or raises InputError to say why it cannot.
Change = Callable[[Workspace], Workspace]
