"""Changes to the scene on show."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from pac_model.arrays import Point
from pac_model.concepts import CLASSES, concept_class
from pac_model.edits import with_target
from pac_model.limits import MIN_WIDTH
from pac_model.scene import Scene
from pac_model.shapes import Box
from pac_model.sweeps import lacks_k
from pac_model.toml_table import TomlTable

from ..figures import FIGURES, build, shattering
from ..figures.text import as_rows
from . import authoring
from .book import Book
from .sheet import Sheet
from .state import Workspace

T = TypeVar("T")
ROUND_CHANCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
CLOSEST = 1e-6  # the narrowest view, as a share of the domain


def after(choices: Iterable[T], current: T | None) -> T:
    """The next choice, wrapping round; the first if there is no current one."""
    listed = list(choices)
    return listed[(listed.index(current) + 1) % len(listed) if current else 0]


def beside(choices: Sequence[T], current: T, steps: int) -> T:
    """The choice this many further on, stopping at either end."""
    return choices[min(max(choices.index(current) + steps, 0), len(choices) - 1)]


def history(space: Workspace) -> Sheet | Book:
    """What undo acts on."""
    return space.book if space.editing and space.book else space.sheet


def undo(space: Workspace) -> Workspace:
    if space.editing:
        return authoring.undo(space)
    return space.with_sheet(space.sheet.undone()).replace(hold=None)


def redo(space: Workspace) -> Workspace:
    if space.editing:
        return authoring.redo(space)
    return space.with_sheet(space.sheet.redone()).replace(hold=None)


def toggle_layer(space: Workspace, layer: str) -> Workspace:
    # Under the learner's view, the change would not be seen.
    return space.with_sheet(space.sheet.toggled(layer)).replace(learners_view=False)


def step_chance(space: Workspace, name: str, way: int) -> Workspace:
    now = getattr(space.scene, name)
    value = next((each for each in ROUND_CHANCES[::way] if (each - now) * way > 0), now)
    return space.edited(**{name: value})


def preset_name(space: Workspace) -> str | None:
    current = getattr(space.scene, space.density_field)
    return next((n for n, parts in space.scene.presets.items() if parts == current), None)


def choose_density(space: Workspace, name: str) -> Workspace:
    return space.edited(**{space.density_field: space.scene.presets[name]})


def next_density(space: Workspace) -> Workspace:
    return choose_density(space, after(space.scene.presets, preset_name(space)))


def learners(scene: Scene) -> list[tuple[str, str, str]]:
    """The class, its title and the name of each learner that can meet the target; its own first."""
    classes = sorted(map(concept_class, CLASSES), key=lambda each: each.name != scene.concept)
    able = (each for each in classes if each.dims == scene.domain.dims)
    return [(each.name, each.title, learner.name) for each in able for learner in each.learners]


def choose_learner(space: Workspace, hypotheses: str, learner: str = "") -> Workspace:
    """If it cannot take so many samples, m comes down to what it can."""
    m, most = space.scene.m, concept_class(hypotheses).learner(learner).most
    if m > most:
        space = space.replace(notice=f"This learner takes at most {most:,} samples.")
    space = space.with_sheet(replace(space.sheet, uses_own=False))
    return space.edited(hypotheses=hypotheses, learner=learner, m=min(m, most))


def fewest_mistakes(space: Workspace) -> str:
    """The name of H's learner that makes them, unless it has none or that is on the stage."""
    scene = space.shown
    names = (each.name for each in scene.hypothesis_class.learners if each.minimises)
    return "" if scene.chosen_learner.minimises else next(names, "")


def make_fewest_mistakes(space: Workspace) -> Workspace:
    return choose_learner(space, space.scene.hypothesis_class.name, fewest_mistakes(space))


def has_k(space: Workspace) -> bool:
    return not lacks_k(space.shown)


def step_k(space: Workspace, way: int) -> Workspace:
    return space.edited(k=max((space.scene.hypothesis_class.k or 0) + way, 1))


def next_figure(space: Workspace) -> Workspace:
    scene = space.shown
    if scene.labelling:
        return space.replace(figure="stage" if space.figure == "growth" else "growth")
    names = [n for n in FIGURES if n not in shattering.CHARTS and not build.refusal(n, scene)]
    return space.replace(figure=after(names, space.figure if space.figure in names else None))


def next_learner(space: Workspace) -> Workspace:
    hypotheses = space.scene.hypothesis_class
    names = (learner.name for learner in hypotheses.learners)
    return choose_learner(space, hypotheses.name, after(names, space.scene.learner))


def next_hypotheses(space: Workspace) -> Workspace:
    names = dict.fromkeys(name for name, _, _ in learners(space.scene))
    return choose_learner(space, after(names, space.scene.hypothesis_class.name))


def toggle_hole(space: Workspace) -> Workspace:
    target = space.scene.target
    assert isinstance(target, Box)
    hole = None if space.scene.hole else target.part((0.3, 0.7), (0.3, 0.7))
    return space.edited(hole=hole).replace(hold=None)


def toggle_shift(space: Workspace) -> Workspace:
    scene = space.scene
    different = [parts for parts in scene.presets.values() if parts != scene.density]
    space = space.edited(test_density=() if scene.test_density else next(iter(different[2:]), ()))
    return space.replace(edits_test=False, hold=None)


class FieldRow(NamedTuple):
    """One key of the target, or of a list of pieces the selected one."""

    caption: str
    key: str
    piece: int
    values: list[float]
    is_range: bool = False


def target_fields(space: Workspace) -> list[FieldRow]:
    rows = []
    for key, value in space.scene.concept_class.write(space.scene.target).items():
        pieces, ranged = as_rows(value), space.scene.target.boxes is not None
        piece = space.selected % len(pieces) if space.tool == "target" else 0
        caption = f"no. {piece + 1}" if pieces is value else key
        rows.append(FieldRow(caption, key, piece, pieces[piece], ranged))
    return rows


def type_target(space: Workspace, row: int, column: int, value: float) -> Workspace:
    scene, field = space.scene, target_fields(space)[row]
    keys = scene.concept_class.write(scene.target)
    numbers = np.array(keys[field.key])
    np.atleast_2d(numbers)[field.piece, column] = value
    target = scene.concept_class.read(TomlTable(keys | {field.key: numbers.tolist()}), scene.domain)
    return space.with_scene(with_target(scene, target))


def zoom(space: Workspace, factor: float, around: Point | None = None) -> Workspace:
    """Scale the view about a point; by default the target's first corner, if that is shown."""
    scene = space.shown
    domain, view = scene.domain, scene.view or scene.domain
    handles = scene.target.handles(0) if scene.target.boxes is None else scene.target.outline()[0]
    seen = "target" in scene.layers and handles.size
    corner = handles[:, -(scene.target.boxes is None)].tolist() if seen else view.centre
    ranges = []
    axes = zip(view.ranges, view.clamp(around or corner), domain.ranges, strict=True)
    for (lo, hi), at, (start, end) in axes:
        narrowest = max(CLOSEST * (end - start), 2 * MIN_WIDTH * max(abs(start), abs(end)))
        own = min(max(factor, narrowest / (hi - lo)), (end - start) / (hi - lo))
        ranges.append((at + (lo - at) * own, at + (hi - at) * own))
    new = Box.of(*ranges).moved((0, 0), domain)
    whole = all(a >= b * 0.99999 for a, b in zip(new.size, domain.size, strict=True))
    return space.looking(view=None if whole else new)
