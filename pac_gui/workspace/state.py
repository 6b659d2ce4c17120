"""The workspace: the open scenes, the place in them, and one mode."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pac_model.arrays import Point
from pac_model.densities.paint import Canvas
from pac_model.files.learner_file import LearnerFile
from pac_model.scene import Scene
from pac_model.shapes import Shape
from pac_model.value import Value

from ..lessons.motion import Motion
from .book import Book
from .sheet import Sheet

LEARNERS_LAYERS = frozenset({"samples", "hypothesis"})
GUESSERS_LAYERS = frozenset({"density", "samples"})
MODES = frozenset({"exploring", "guessing", "revealed", "shattering", "teaching", "editing"})
#: Stands for the sheet that a lesson, guessing or shattering has, to spare the user's own.
BORROWED = ""
#: Stands for the open lesson, where the name of a class stands for its sheet.
LESSON = "lesson"
Stroke = tuple[Point, ...]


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
class Shattering:
    sheet: Sheet
    name = "shattering"


@dataclass(frozen=True)
class Teaching:
    sheet: Sheet
    editing: bool = False
    overview: bool = False
    #: The scenes that the click's action has still to show, and the seconds between them.
    frames: tuple[Scene, ...] = ()
    seconds: float = 0.0
    motion: Motion | None = None
    #: The digits of a slide's number, until Enter.
    typed: str = ""

    @property
    def name(self) -> str:
        return "overview" if self.overview else "editing" if self.editing else "teaching"


Mode = Exploring | Guessing | Shattering | Teaching


@dataclass(frozen=True)
class Presentation:
    screen: str = ""  # empty for the usual one
    blank: bool = False
    controls_pinned: bool = False
    pointer_low: bool = False
    from_editor: bool = False


class Hold(NamedTuple):
    """What pressing here would do: `drag` is given the pointer, at first and as it moves."""

    cursor: str
    drag: Callable[[Workspace, Point], Workspace]
    release: Callable[[Workspace], Workspace] | None = None


@dataclass(frozen=True)
class Workspace(Value):
    #: The user's own scene for each concept class that they have opened.
    sheets: Mapping[str, Sheet]
    concept: str
    mode: Mode = dataclasses.field(default_factory=Exploring)
    presentation: Presentation | None = None
    book: Book | None = None
    #: The learner's file that the user last named, and how it stood when it was read.
    own: LearnerFile | None = None
    own_stamp: tuple[int, ...] = ()
    #: The points last shattered on the line (1) and on the plane (2).
    shattered: Mapping[int, Scene] = dataclasses.field(default_factory=dict)
    #: Whether strips sweep in and scenes glide.
    moves: bool = True
    #: "pen" or "spotlight"; the pen's strokes on each slide; and where the spotlight is.
    marker: str = ""
    ink: Mapping[int | None, tuple[Stroke, ...]] = dataclasses.field(default_factory=dict)
    spot: Point | None = None

    figure: str = "stage"
    learners_view: bool = False
    panels: frozenset[str] = frozenset({"run panel", "runs panel", "by-k panel"})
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
    #: Whether the slider of ε or δ is held.
    sliding: bool = False
    pen: Point | None = None
    #: A stroke that is yet to take effect.
    trail: Stroke = ()
    brush: float = 0.07
    #: What is being painted, and the density that it was last committed as.
    canvas: tuple[Canvas, object] | None = None

    #: Something for the window to say, once.
    notice: str = ""

    def replace(self, **changes: Any) -> Workspace:
        return self._unchecked(changes)

    @property
    def sheet_key(self) -> str:
        return self.concept if isinstance(self.mode, Exploring) else BORROWED

    @cached_property
    def sheet(self) -> Sheet:
        return self.sheets[self.concept] if isinstance(self.mode, Exploring) else self.mode.sheet

    @cached_property
    def scene(self) -> Scene:
        return self.sheet.scene

    @cached_property
    def shown(self) -> Scene:
        """The scene with only the layers that may be seen just now, and any own learner."""
        scene = self.scene.replace(own=self.own) if self.sheet.uses_own else self.scene
        if self.hiding:
            return scene.replace(layers=GUESSERS_LAYERS)
        return scene.replace(layers=LEARNERS_LAYERS) if self.learners_view else scene

    @property
    def dragging(self) -> bool:
        """Then the axes of the charts hold still."""
        return bool(self.hold or self.sliding) and not self.playing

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
    def editing(self) -> bool:
        return bool(self.teaching and self.teaching.editing)

    @property
    def lesson_open(self) -> tuple[Book, Teaching]:
        assert self.book and self.teaching
        return self.book, self.teaching

    def with_teaching(self, **changes: Any) -> Workspace:
        return self.replace(mode=dataclasses.replace(self.lesson_open[1], **changes))

    @property
    def inked_slide(self) -> int | None:
        return self.book.place.slide if self.book and self.teaching else None

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        """The pen's, on the slide on show."""
        return () if self.editing else self.ink.get(self.inked_slide, ())

    @property
    def documents(self) -> dict[str, Sheet | Book]:
        """All the user's own work that is open."""
        return {**self.sheets, **({LESSON: self.book} if self.book else {})}

    def document(self, key: str) -> Sheet | Book:
        return self.sheet if key == BORROWED else self.documents[key]

    @property
    def document_key(self) -> str:
        """What Save saves. On a slide of a lesson that has not been edited, that is its scene."""
        return LESSON if self.teaching and self.book and self.book.authored else self.sheet_key

    def with_document(self, document: Sheet | Book, key: str) -> Workspace:
        return (
            self.replace(book=document)
            if isinstance(document, Book)
            else self.with_sheet(document, key)
        )

    @property
    def density_field(self) -> str:
        return "test_density" if self.edits_test and self.scene.test_density else "density"

    def with_sheet(self, sheet: Sheet, key: str | None = None) -> Workspace:
        """In place of the sheet on show, unless another is named."""
        key = self.sheet_key if key is None else key
        if key or isinstance(self.mode, Exploring):
            return self.replace(sheets={**self.sheets, key: sheet})
        if not (self.editing and self.book and sheet.scene != self.scene):
            return self.replace(mode=dataclasses.replace(self.mode, sheet=sheet))
        # In the editor, all that is done to the scene is done to the lesson.
        gesture = "looking" if sheet.undos is self.sheet.undos else sheet.gesture
        book = self.book.with_outcome(sheet.scene, gesture)
        sheet = dataclasses.replace(sheet, scene=book.click.outcome)
        return self.with_teaching(sheet=sheet).replace(book=book)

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

    def entering(self, mode: Mode) -> Workspace:
        """Another scene is about to be shown, so all that was going on in this one ends."""
        calm = {"learners_view": False, "playing": False, "picking": "", "edits_test": False}
        kept = isinstance(mode, Teaching) or (self.book and self.book.authored)
        space = self if kept else self.replace(book=None, ink={})
        if isinstance(self.mode, Shattering):
            space = space.replace(shattered={**self.shattered, self.scene.domain.dims: self.scene})
        marker = self.marker if self.presentation or isinstance(mode, Teaching) else ""
        return space.with_tool("target").replace(mode=mode, canvas=None, marker=marker, **calm)


#: Takes one workspace to the next, or raises InputError to say why it cannot.
Change = Callable[[Workspace], Workspace]
