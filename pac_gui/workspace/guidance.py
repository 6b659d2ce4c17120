"""What a window shows of a workspace besides its scene: which figures, and which words."""

from pac_model.error import errors
from pac_model.guarantee import guarantee
from pac_model.run import Run

from ..figures import text
from ..lessons import markdown
from ..lessons.contents import Contents
from ..lessons.words import Words
from .state import BORROWED, Guessing, Workspace
from .tools import tool_of


def contents(space: Workspace, run: Run) -> Contents:
    """What the middle of the window holds."""
    footer = "? shows the keys" if space.presentation else ""
    if space.teaching and space.book:
        found, typed = Contents.of(space.book.lesson, space.book.place), space.teaching.typed
        return found._replace(footer=f"to slide {typed}, on Enter") if typed else found
    if space.guessing:
        words = Words("Beat the learner", ("\n\n".join(_score(space.guessing, run)),))
        return Contents((space.figure,), words, footer=footer)
    if space.presentation:
        second = "error" if space.figure == "stage" else "stage"
        return Contents((space.figure, second), _free_words(space), footer=footer)
    return Contents((space.figure,))


def has_results(space: Workspace) -> bool:
    return space.mode.name == "exploring" and not space.presentation


def needs(space: Workspace, shown: Contents) -> tuple[bool, bool]:
    """Whether many runs must be computed, and whether the failure curve must."""
    runs, curve = shown.needs(space.shown)
    panels = space.panels if has_results(space) else frozenset()
    return runs or bool(space.picking) or "runs panel" in panels, curve or "failure panel" in panels


def hint(space: Workspace) -> tuple[str, set[str]]:
    """A line of help, and the commands whose buttons go beside it."""
    if space.editing and space.tool == "target":
        return "Whatever you do to the scene goes into this click.", set()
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
    scene, promise = space.scene, guarantee(space.shown)
    tex = text.tex(text.bound_formula(promise))
    sampled = scene.m or scene.placed
    lines = [
        f"$${tex}$$\n\nThe bound is {{bound}} samples."
        if tex
        else markdown.escaped(promise.reason),
        "Error {error}, with {mistakes} samples mistaken." if sampled else "Space draws samples.",
        *{"runs": ["{failed} runs end above ε."], "failure": ["{needed}"]}.get(space.figure, []),
    ]
    heading = scene.title or f"Learning a {scene.concept_class.noun}"
    return Words(heading, ("\n\n".join(lines),), figures=2)


def title(space: Workspace) -> str:
    book = space.book if space.teaching else None
    name = (book.lesson.title or book.name) if book else space.sheet.name
    unsaved = book.unsaved if book else space.sheet_key != BORROWED and space.sheet.unsaved
    return f"{'• ' * unsaved}{name} – PAC Lab"
