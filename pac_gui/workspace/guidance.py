"""What a window shows of a workspace besides its scene: which figures, and which words."""

from typing import NamedTuple

from pac_model.error import errors
from pac_model.guarantee import guarantee
from pac_model.run import Run

from ..figures import text
from ..lessons.lesson import Words
from .state import BORROWED, Guessing, Workspace
from .tools import tool_of


class Contents(NamedTuple):
    """What the middle of the window holds."""

    figures: tuple[str, ...]
    words: Words | None = None
    footer: str = ""


def contents(space: Workspace, run: Run) -> Contents:
    footer = "? shows the keys" if space.presentation else ""
    if mode := space.teaching:
        action = mode.step.action
        coming = f"   ▸ {action.name}" if action and not mode.acted else ""
        footer = f"{mode.index + 1} / {len(mode.lesson.steps)}{coming}"
        return Contents(mode.step.figures, mode.step.words, footer)
    if space.guessing:
        words = Words("Beat the learner", _score(space.guessing, run), (), ("m = {m}",))
        return Contents((space.figure,), words, footer)
    if space.presentation:
        second = "error" if space.figure == "stage" else "stage"
        return Contents((space.figure, second), _free_words(space), footer)
    return Contents((space.figure,))


def has_side_panels(space: Workspace) -> bool:
    return space.mode.name == "exploring" and not space.presentation


def needs(space: Workspace, shown: Contents) -> tuple[bool, bool]:
    """Whether many runs must be computed, and whether the failure curve must."""
    wanted = {*shown.figures, *(shown.words.names() if shown.words else ())}
    wanted |= space.shown.layers | (space.panels if has_side_panels(space) else set())
    runs = space.picking or wanted & {"runs", "failed", "runs panel"}
    return bool(runs), bool(wanted & {"failure", "needed", "failure panel"})


def hint(space: Workspace) -> tuple[str, set[str]]:
    """A line of help, and the commands whose buttons go beside it."""
    if space.figure != "stage" and not space.guessing:
        return "G shows the next chart, and Esc the stage.", {"leave"}
    words, buttons = tool_of(space).hint(space)
    return words, buttons | ({"unzoom"} if space.scene.view and len(buttons) < 5 else set())


def _score(mode: Guessing, run: Run) -> tuple[str, ...]:
    if not mode.revealed:
        return "The target is hidden. Drag your guess.", "→ adds a sample, and V reveals."
    own = float(errors(run.scene, [mode.guess])[0])
    digits = next((d for d in range(3, 12) if text.share(own, d) != text.share(run.error, d)), 0)
    winner = "A tie." if not digits else "You win." if own < run.error else "The learner wins."
    yours, its = (text.share(error, digits or 3) for error in (own, run.error))
    return f"Your error: {yours}", f"The learner's: {its}", winner, "Ctrl+G plays again."


def _free_words(space: Workspace) -> Words:
    """The words beside the stage in a presentation with no lesson."""
    scene, promise = space.scene, guarantee(space.scene)
    tex = text.tex(text.bound_formula(promise))
    sampled = scene.m or scene.placed
    lines = [
        "ε = {epsilon}, δ = {delta}",
        "The bound is {bound} samples." if tex else promise.reason,
        "m = {m}: error {error}" if sampled else "No samples yet.",
        "Sample mistakes: {mistakes}" if sampled else "Space draws them.",
        *{"runs": ["{failed} runs end above ε"], "failure": ["{needed}"]}.get(space.figure, []),
    ]
    heading = scene.title or f"Learning a {scene.concept_class.noun}"
    return Words(heading, (), (tex,) if tex else (), tuple(lines))


def title(space: Workspace) -> str:
    name = space.teaching.lesson.title if space.teaching else space.sheet.name
    mark = "• " if space.sheet_key != BORROWED and space.sheet.unsaved else ""
    return f"{mark}{name or 'Untitled'} – PAC Lab"
