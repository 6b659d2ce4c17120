"""One-key changes to the current scene."""

from collections.abc import Iterable
from typing import TypeVar

from pac_model.edits import presets

from .document import LEARNERS_LAYERS, Document

T = TypeVar("T")
ROUND_CHANCES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


def toggle_layer(document: Document, layer: str) -> None:
    document.mask = None  # or the change would not be seen
    document.propose(document.sheet.switchboard.toggled(document.scene, layer))


def toggle_mask(document: Document) -> None:
    document.set_mask(None if document.mask else LEARNERS_LAYERS)


def step_chance(document: Document, name: str, way: int) -> None:
    now = getattr(document.scene, name)
    value = next((each for each in ROUND_CHANCES[::way] if (each - now) * way > 0), now)
    document.edit(**{name: value})


def preset_name(document: Document) -> str | None:
    current = getattr(document.scene, document.editing)
    return next(
        (n for n, parts in presets(document.scene.domain).items() if parts == current), None
    )


def choose_density(document: Document, name: str) -> None:
    document.edit(**{document.editing: presets(document.scene.domain)[name]})


def after(choices: Iterable[T], current: T | None) -> T:
    """The next choice, wrapping round; the first if there is no current one."""
    listed = list(choices)
    return listed[(listed.index(current) + 1) % len(listed) if current else 0]


def next_density(document: Document) -> None:
    choose_density(document, after(presets(document.scene.domain), preset_name(document)))


def next_learner(document: Document) -> None:
    document.edit(learner=after(document.scene.game.learners, document.scene.learner))


def toggle_hole(document: Document) -> None:
    scene = document.scene
    document.edit(hole=None if scene.hole else scene.target.part((0.3, 0.7), (0.3, 0.7)))


def toggle_test_density(document: Document) -> None:
    scene = document.scene
    different = [parts for parts in presets(scene.domain).values() if parts != scene.density]
    document.edit(test_density=() if scene.test_density else different[2])


def toggle_editing(document: Document) -> None:
    document.editing = "test_density" if document.editing == "density" else "density"
