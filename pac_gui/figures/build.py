"""Any figure by name."""

from dataclasses import replace

from pac_model import Box, Run, Scene
from pac_model.limits import MAX_SHATTERED
from pac_model.replay import trials_here
from pac_model.sweeps import lacks_k
from pac_model.work import Progress

from . import charts, risks, shattering
from .facts import SWEEPS, Facts, gather
from .marks import Figure
from .stages import stage_for

FAINT_RUNS = 100


def refusal(name: str, scene: Scene) -> str:
    """Why the scene has no such figure; empty if it has."""
    if name in shattering.CHARTS and not 0 < len(scene.placed) <= MAX_SHATTERED:
        return f"this figure needs from 1 to {MAX_SHATTERED} placed points"
    return lacks_k(scene) if name == "by-k" else ""


def figure(
    name: str,
    facts: Facts,
    curves: tuple[tuple[str, ...], tuple[str, ...]] | None = None,
    swept: tuple[int, float] | None = None,
    held: Box | None = None,
) -> Figure | None:
    """None if the figure needs a result that is not there yet.

    A slide may say which `curves` are shown and which are to come, and how far strips are `swept`.
    During a drag, a chart keeps the view that is `held`, and the stage is not described.
    """
    (run, many, failure, sweeps), scene = facts, facts.run.scene
    if why := refusal(name, scene):
        return charts.notice(why)
    if name == "stage" and scene.labelling:
        return shattering.stage(run)
    if name == "stage":
        others = many.hypotheses if many and "runs" in scene.layers else ()
        return stage_for(scene)(run, others, swept).figure(described=not held)
    if name == "runs":
        return charts.runs_chart(many, run, held) if many else None
    if name == "failure":
        shown = tuple(charts.CURVES) if "chain" in scene.layers else charts.USUAL_CURVES
        chart = failure and charts.failure_chart(failure, *curves or (shown, None), held)
        return charts.at_m(chart, scene.m) if chart else None
    if name in SWEEPS:
        return risks.chart(sweeps[name], scene, held) if name in sweeps else None
    if name == "error":
        return charts.error_chart(run, held)
    simple = {"sample-size": charts.sample_size_chart, "inequality": charts.inequality_chart}
    return (simple | shattering.CHARTS)[name](scene)


def complete(
    name: str, run: Run, runs: int | None = None, progress: Progress | None = None
) -> Figure:
    """A still picture under the scene's title, with all that it needs computed now."""
    facts = gather([name], run, runs, progress)
    if name == "stage" and "runs" in run.scene.layers:  # the window asks too, and has no threads
        facts = facts._replace(many=trials_here(run.scene, FAINT_RUNS))
    made = figure(name, facts)
    assert made
    return replace(without(made, "newest"), title=run.scene.title)


def without(made: Figure, *roles: str) -> Figure:
    return replace(made, marks=[m for m in made.marks if getattr(m, "role", "") not in roles])
