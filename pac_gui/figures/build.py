"""Any figure by name."""

from dataclasses import replace

from pac_model import Run, Scene
from pac_model.failure_curve import Curve, curve
from pac_model.many_runs import Trials, trials, trials_here
from pac_model.work import Progress

from . import charts
from .marks import Figure
from .stages import stage_for

FAINT_RUNS = 100


def figure(
    name: str,
    run: Run,
    many: Trials | None,
    failure: Curve | None,
    curves: tuple[tuple[str, ...], tuple[str, ...]] | None = None,
    swept: tuple[int, float] | None = None,
) -> Figure | None:
    """None if the figure needs a result that is not there yet.

    A slide may say which `curves` are shown and which are to come, and how far strips are `swept`.
    """
    scene = run.scene
    if name == "stage":
        return stage_for(scene)(run, many.hypotheses if many else (), swept).figure()
    if name == "runs":
        return charts.runs_chart(many, run) if many else None
    if name == "failure":
        shown = tuple(charts.CURVES) if "chain" in scene.layers else charts.USUAL_CURVES
        chart = failure and charts.failure_chart(failure, *curves or (shown, None))
        return charts.at_m(chart, scene.m) if chart else None
    if name == "error":
        return charts.error_chart(run)
    return (charts.sample_size_chart if name == "sample-size" else charts.inequality_chart)(scene)


def complete(name: str, run: Run, runs: int = 1000, progress: Progress | None = None) -> Figure:
    """A still picture under the scene's title, with all that it needs computed now."""
    scene = run.scene
    count = runs_needed(name, scene, runs)
    many = trials_here(scene, count) if 0 < count <= FAINT_RUNS else None  # the window asks too
    if count > FAINT_RUNS:
        many = trials(scene, count, progress=progress)
    made = figure(name, run, many, curve(scene, progress=progress) if name == "failure" else None)
    assert made
    return replace(without(made, "newest"), title=scene.title)


def without(made: Figure, *roles: str) -> Figure:
    return replace(made, marks=[m for m in made.marks if getattr(m, "role", "") not in roles])


def runs_needed(name: str, scene: Scene, runs: int) -> int:
    if name == "runs":
        return runs
    return FAINT_RUNS if name == "stage" and "runs" in scene.layers else 0
