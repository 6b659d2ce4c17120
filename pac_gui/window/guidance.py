"""What the window says about its state: the one-line hint, and the words of a presentation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pac_model.guarantee import guarantee

from ..figures import text
from ..figures.games import STAGES, bound_formula
from ..lessons.lesson import Words

if TYPE_CHECKING:
    from .main import MainWindow


def hint(window: MainWindow) -> tuple[str, set[str]]:
    """A line of help, and the commands whose buttons go beside it."""
    scene, tool, guess = window.scene, window.tool_name, window.guess
    stage, zoomed = STAGES[scene.concept], {"unzoom"} if scene.view else set()
    if guess:
        return "", {"guess" if guess.revealed else "reveal", "leave", *zoomed}
    if window.board.names[0] != "stage":
        return "G shows the next chart, and Esc the stage.", {"leave"}
    if tool == "shape":
        return "Drag a part or its handles; the wheel weights it.", {
            "add gaussian",
            "add box",
            "add points",
            "remove",
            "leave",
        }
    if tool in ("paint", "erase"):
        words = (
            "Drag to erase."
            if tool == "erase"
            else "Drag to paint."
            if scene.game.dims == 2
            else "Draw the curve."
        )
        return words, {"paint", "erase", "smaller brush", "larger brush", "afresh", "leave"}
    if tool == "place":
        return "Click to place a sample, or to take one away.", {"leave", *zoomed}
    if window.document.mask:
        return f"The learner knows neither D nor {stage.target_name}: only this.", zoomed
    if not scene.m:
        return f"Press Space to draw samples. Drag {stage.target_name} at any time.", zoomed
    return (
        f"Drag {stage.target_name}. Scroll or double-click to zoom in on the {stage.strip_noun}.",
        zoomed,
    )


def free_words(window: MainWindow) -> Words:
    """The words beside the stage in a guessing round, or a presentation with no lesson."""
    scene = window.scene
    if guess := window.guess:
        return Words("Beat the learner", guess.words(), (), ("m = {m}",))
    promise, tex = guarantee(scene), text.tex(bound_formula(scene))
    lines = [
        "ε = {epsilon}, δ = {delta}",
        "The bound is {bound} samples." if tex else promise.reason,
    ]
    lines += ["m = {m}: error {error}", "Sample mistakes: {mistakes}"]
    if window.figure_name == "runs":
        lines.append("{failed} runs end above ε")
    elif window.figure_name == "failure":
        lines.append("{needed}")
    return Words(
        scene.title or f"Learning a {scene.concept}", (), (tex,) if tex else (), tuple(lines)
    )


def title(window: MainWindow) -> str:
    sheet, lesson = window.document.sheet, window.presenter.lesson
    name = lesson.title if lesson else sheet.name
    mark = "• " if sheet.unsaved and not window.document.borrowed else ""
    return f"{mark}{name or 'Untitled'} – PAC Lab".replace("[*]", "[*][*]")  # Qt's own placeholder
