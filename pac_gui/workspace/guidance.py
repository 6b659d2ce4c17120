"""What a window shows of a workspace besides its scene: which figures, and which words."""

from pac_model.error import errors
from pac_model.guarantee import guarantee
from pac_model.run import Run

from ..figures import text
from ..figures.facts import SWEEPS, sweeps_for
from ..lessons import markdown
from ..lessons.contents import Contents
from ..lessons.words import Words
from . import keyboard
from .jobs import Needs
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
    if space.presentation and space.scene.labelling:
        heading = space.scene.title or "Shattering"
        return Contents(figures(space), Words(heading, ("",), figures=2), footer=footer)
    if space.presentation:
        second = "error" if space.figure == "stage" else "stage"
        return Contents((space.figure, second), _free_words(space), footer=footer)
    return Contents(figures(space))


def figures(space: Workspace) -> tuple[str, ...]:
    """The stage stays beside a chart that is dragged on, or that follows it."""
    if space.scene.labelling:
        return "stage", "growth" if space.figure == "growth" else "labellings"
    return ("stage", "by-k") if space.figure == "by-k" else (space.figure,)


def has_results(space: Workspace) -> bool:
    return space.mode.name == "exploring" and not (space.presentation or space.scene.labelling)


def all_but_target(space: Workspace) -> object:
    """While the pointer holds something, what the controls show but for the target's numbers."""
    if not (space.hold and has_results(space)):
        return None
    scene = space.shown
    derived = guarantee(scene), scene.misfit, scene.hypothesis_class.k, space.sheet.unsaved
    return space.__getstate__() | {"sheets": None}, scene.__getstate__() | {"target": None}, derived


def folds(space: Workspace) -> set[str]:
    """The charts that have a heading beside the stage. Noise calls up the risks."""
    scene, opened = space.shown, {name for name in SWEEPS if f"{name} panel" in space.panels}
    risks = set(SWEEPS) if scene.noisy else opened - {"by-k"}
    risks |= {"by-k"} if (scene.k or 0) > 1 or scene.misfit else set()
    return {"error", "runs", "failure", *sweeps_for(risks, scene)}


def needs(space: Workspace, shown: Contents) -> Needs:
    scene, panels = space.shown, folds(space) if has_results(space) else ()
    charts = {name for name in panels if f"{name} panel" in space.panels} | shown.needs(scene)
    charts = (charts - SWEEPS.keys()) | {
        *sweeps_for(charts, scene),
        *["runs"] * bool(space.picking),
    }
    moving = space.playing or bool(space.teaching and space.teaching.frames)
    return Needs(frozenset(charts), space.runs, moving)


def hint(space: Workspace) -> tuple[str, set[str]]:
    """A line of help, and the commands whose buttons go beside it."""
    if space.scene.labelling:
        return tool_of(space).hint(space)
    if space.editing and space.tool == "target":
        return "Whatever you do to the scene goes into this click.", set()
    if space.figure != "stage" and not space.guessing:
        drag = "Drag k along the chart. " * (space.figure == "by-k")
        return f"{drag}G shows the next chart, and Esc the stage.", {"leave"}
    words, buttons = tool_of(space).hint(space)
    return words, buttons | ({"unzoom"} if space.scene.view and len(buttons) < 5 else set())


def _score(mode: Guessing, run: Run) -> tuple[str, ...]:
    if not mode.revealed:
        return "The target is hidden. Drag your guess.", "→ adds a sample, and V reveals."
    own = float(errors(run.scene, [mode.guess])[0])
    digits = next((d for d in range(3, 12) if text.share(own, d) != text.share(run.error, d)), 0)
    winner = "A tie." if not digits else "You win." if own < run.error else "The learner wins."
    yours, its = (text.share(error, digits or 3) for error in (own, run.error))
    again = f"{keyboard.spelled('Ctrl+G')} plays again."
    return f"Your error: {yours}", f"The learner's: {its}", winner, again


def _free_words(space: Workspace) -> Words:
    """The words beside the stage in a presentation with no lesson."""
    scene, promise = space.scene, guarantee(space.shown)
    tex = text.tex(text.bound_formula(promise))
    sampled = scene.m or scene.placed
    lines = [
        f"$${tex}$$\n\nThe bound is {{bound}} samples."
        if tex
        else markdown.escaped(promise.reason)
        + " It takes {bound} samples." * bool(promise.sample_size),
        "Error {error}, with {mistakes} samples mistaken." if sampled else "Space draws samples.",
        *["Risk {risk}, and empirical risk {empirical_risk}."] * bool(sampled and scene.noisy),
        *{"runs": ["{failed} runs end above ε."], "failure": ["{needed}"]}.get(space.figure, []),
    ]
    heading = scene.title or f"Learning a {scene.concept_class.noun}"
    return Words(heading, ("\n\n".join(lines),), figures=2)


def title(space: Workspace) -> str:
    book = space.book if space.teaching else None
    name = (book.lesson.title or book.name) if book else space.sheet.name
    unsaved = book.unsaved if book else space.sheet_key != BORROWED and space.sheet.unsaved
    return f"{'• ' * unsaved}{name} – PAC Lab"
