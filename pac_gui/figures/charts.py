"""The charts beside the stage, and the two that explain the bound."""

import math
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from pac_model import Box, Run, Scene
from pac_model.arrays import Floats, Ints, remembered
from pac_model.failure_curve import Curve
from pac_model.guarantee import UNBOUNDED_REACH, guarantee, horizon
from pac_model.limits import TIE
from pac_model.many_runs import Trials

from .marks import (
    Axis,
    Dots,
    Figure,
    Label,
    Line,
    Mark,
    Region,
    Spot,
    backdrop,
    corners,
    note,
    segment,
)
from .stages import stage_for
from .text import count, number, percent, run_verdict, wrap

SAMPLES = Axis("samples m", whole=True)


def round_up(value: float) -> float:
    power, factors = 10.0 ** math.floor(math.log10(value)), (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
    return next((power * f for f in factors if power * f >= value), power * 12)


def reach(scene: Scene, size: int | None) -> int:
    """The end of an axis of m: past this bound, and doubled until it holds the scene's m."""
    end = max(int(round_up(1.1 * size)), 10) if size else horizon(scene, 0)
    while end < scene.m:
        end *= 2
    return min(end, scene.most_m)


@cache
def _shares(start: float) -> Floats:
    return np.array(sorted(np.linspace(0, 1, 17), key=lambda share: abs(share - start)))


def along(path: Floats, view: Box, start: float, way: int) -> list[Spot]:
    """Spots beside the visible part of a curve, nearest first to a share of its length."""
    seen = path.compress(view.contains(path) & (path[1] < view.at(0, 0.99)[1]), axis=1)
    picked = (
        seen[:, np.rint(_shares(start) * (seen.shape[1] - 1)).astype(int)] if seen.size else seen
    )
    rising = 1 if path[1, -1] <= path[1, 0] else -1
    places = picked.T.tolist()
    return [(x, y, side * rising, side) for side in (way, -way) for x, y in places]


def finer(path: Floats) -> Floats:
    """A curve of a few points through many, so that its name has places to choose from."""
    x = np.linspace(path[0, 0], path[0, -1], 50)
    return np.array([x, np.interp(x, *path)])


def curve_name(role: str, text: str, spots: list[Spot], size: float = 1.0) -> Label:
    """The name of a curve in the backdrop."""
    return Label(role, text, spots, size, breaks="$" not in text, names_line=True, still=True)


@lru_cache(maxsize=4)
def level(view: Box, y: float, end: int) -> list[Spot]:
    """Spots over, then under, a level line, from its left end (0) or its right (1)."""
    shares = [abs(end - n / 8) for n in range(8)]
    return [(view.at(at, 0)[0], y, 1 - 2 * end, way) for way in (1, -1) for at in shares]


@lru_cache(maxsize=4)
def _upright(view: Box, x: float, heights: tuple[float, ...]) -> list[Spot]:
    ys = [(view.at(0, share)[1], -1 if share > 0.5 else 1) for share in heights]
    return [(x, y, dx, dy) for y, dy in ys for dx in (-1, 1)]


def notice(words: str) -> Figure:
    """In place of a chart that there cannot be."""
    lines = wrap(words, 16)
    spots = [(0.5, 0.5 + 0.11 * (len(lines) / 2 - n - 0.5), 0, 0) for n in range(len(lines))]
    labels = [Label("limit", *pair, floats=True) for pair in zip(lines, zip(spots), strict=True)]
    hidden, said = Axis(hidden=True), f"{words[0].upper()}{words[1:]}."
    return Figure(Box((0, 0), (1, 1)), (), labels, (), hidden, hidden, description=said)


def error_chart(run: Run, held: Box | None = None) -> Figure:
    scene, (ms, errors) = run.scene, run.history
    promise, epsilon = guarantee(scene), scene.epsilon
    # The bound for any consistent learner is so far off that the curve would be lost beside it.
    size = promise.sample_size
    stripped = scene.hypothesis_class.strip_proof and not scene.chosen_learner.minimises
    unproved = None if stripped else UNBOUNDED_REACH // 2
    end: float = reach(scene, size if promise.by_strips else unproved)
    top = round_up(max(float(errors.max()), 1.6 * epsilon, 1e-9) * 1.04)
    view = held or Box((0, 0), (end, top))
    end, top = view.hi
    marks: list[Mark] = [segment("limit", 0, epsilon, end, epsilon)]
    labels = [Label("limit", "$ε$", level(view, epsilon, 1), 1.2)]
    if size and size <= end:
        marks.append(segment("note", size, 0, size, top))
        spots = _upright(view, size, (1, 0.8, 0.6, 0.4))
        labels.append(Label("note", f"bound {count(size)}", spots, breaks=True))
    words = "The error of one run against m."
    chart = Figure(view, marks, labels, x=SAMPLES, y=Axis("error"), description=words)
    if not (run.size and run.known):
        return chart
    if run.learner.from_extremes:
        marks.append(Line("curve", [np.array([ms.repeat(2)[1:], errors.repeat(2)[:-1]])]))
    else:  # only the dots were measured
        marks += [Line("curve", [path := np.array([ms, errors])]), Dots("now", path, 0.7)]
    marks.append(Dots("now", np.array([[scene.m], [run.error]])))
    now = f"{words} It is {run_verdict(run)} at {scene.m:,}."
    return replace(chart, marks=marks, description=now)


@lru_cache(maxsize=1)
def _edges_to(end: float, epsilon: float) -> Floats:
    edges = np.unique(np.clip(epsilon + end / 40 * np.arange(-41, 42), 0, end).round(14))
    edges[np.abs(edges - epsilon).argmin()] = epsilon
    return edges


@lru_cache(maxsize=1)
def histogram(trials: Trials, end: float | None = None) -> tuple[Floats, Ints]:
    """The edges of the bars, of which ε is one, and the bar of each run.

    The last bar takes in the stragglers beyond it, so that the axis holds still as m grows.
    """
    epsilon, errors = trials.scene.epsilon, trials.errors
    if end:
        edges = _edges_to(end, epsilon)
    else:
        bulk = float(np.partition(errors, len(errors) * 4 // 5)[len(errors) * 4 // 5])
        doublings = math.ceil(math.log2(max(bulk / (2.5 * epsilon), 1)))
        edges = epsilon * (np.union1d(np.arange(41) * 2.0**doublings, [16]) / 16)
    return edges, (edges[1:-1] + TIE).searchsorted(errors)


def runs_sentence(trials: Trials) -> str:
    low, high = trials.interval
    failed = f"{percent(trials.failures / trials.runs)} end" if trials.failures else "None ends"
    delta = percent(trials.scene.delta)
    failed = failed if trials.exact else f"By estimate, {failed.lower()}"
    return f"{failed} above ε, where δ is {delta}. 95% interval: {percent(low)} to {percent(high)}."


def _no_runs_chart(epsilon: float) -> Figure:
    """Before the first sample every run is the same, and a histogram would be one bar."""
    view, words = Box((0, 0), (2.5 * epsilon, 1)), "no samples yet"
    labels = [Label("limit", "$ε$", [(epsilon, 1, -1, -1)], 1.2)]
    labels.append(Label("note", words, [(*view.at(0.7, 0.5), 0, 0)], breaks=True, floats=True))
    marks, y = [segment("limit", epsilon, 0, epsilon, 1)], Axis(hidden=True)
    return Figure(view, marks, labels, x=Axis("error"), y=y, description=f"Many runs: {words}.")


def runs_chart(trials: Trials, run: Run, held: Box | None = None) -> Figure:
    """While there are only a few runs, their bars are paler, and as tall as all would make them."""
    epsilon = trials.scene.epsilon
    if not trials.scene.m and not trials.scene.placed:
        return _no_runs_chart(epsilon)
    held = held if held and epsilon < held.hi[0] else None
    edges, bars = histogram(trials, held and held.hi[0])
    counts = np.bincount(bars, minlength=len(edges) - 1) * max(trials.goal / trials.runs, 1)
    view = held or Box(
        (0, 0), (min(edges[-1], max(1.0, 2.5 * epsilon)), round_up(counts.max() * 1.25))
    )
    (end, top), widths = view.hi, edges[1:] - edges[:-1]
    gaps = np.minimum(widths.max() * 0.08, widths / 4)
    rings = np.zeros((len(counts), 2, 4))
    rings[:, 0, ::3], rings[:, 0, 1:3] = (edges[:-1] + gaps)[:, None], (edges[1:] - gaps)[:, None]
    # A lone run in a million still gets a bar that can be seen.
    rings[:, 1, 2:] = np.maximum(counts, top / 100)[:, None]
    marks: list[Mark] = []
    for role, own in (("runs within", edges[:-1] < epsilon), ("runs above", edges[:-1] >= epsilon)):
        shown = rings.compress(own & (counts > 0), axis=0)
        marks.append(Region(f"few {role}" if trials.goal else role, list(shown)))
    here = np.array([[min(run.error, end)], [top * 0.04]])
    marks += [segment("limit", epsilon, 0, epsilon, top), Dots("this run", here)]
    failed = percent(trials.failures / trials.runs) if trials.failures else "none"
    spots = [(epsilon, top, 1, -1), (epsilon, top, -1, -1)]
    labels = [Label("limit", f"{failed} above $ε$", spots, short=failed)]
    if trials.errors.max() > edges[-1] + TIE:
        labels.append(Label("note", "or more", [(end, max(counts[-1], top / 12), -1, 1)], 0.9))
    if trials.goal:
        few = f"{trials.runs:,} runs"
        labels.append(
            Label("note", f"only {few} yet", [(end, top * 0.6, -1, 0)], 0.9, few, floats=True)
        )
    words = f"Errors of {trials.runs:,} runs at m = {trials.scene.m:,}: {runs_sentence(trials)}"
    y = Axis("runs", whole=True)
    return Figure(view, marks, labels, x=Axis("error"), y=y, description=words)


def _part_of_epsilon(scene: Scene) -> str:
    """What follows ε in the mass of one strip."""
    proof = scene.hypothesis_class.strip_proof
    return f"/{proof.split}" if proof and proof.split > 1 else ""


#: Each curve of the failure chart: its role, and where along and beside it its label goes.
CURVES = {
    "exact": ("curve", 0.8, -1),
    "strip_missed": ("missed", 0.6, -1),
    "worst_case": ("worst", 0.8, 1),
    "union": ("union", 0.5, 1),
    "exponential": ("bound", 0.2, 1),
}
USUAL_CURVES = ("exact", "exponential", "worst_case")


def _link_name(scene: Scene, link: str) -> str:
    strips, part = len(scene.hypothesis_class.sides), _part_of_epsilon(scene)
    epsilon, times = "ε(1−η)" if scene.noisy else "ε", f"{strips}" * (strips > 1)
    return {
        "exponential": f"${times}e^{{−{epsilon}m{part}}}$",
        "worst_case": "worst density",
        "union": f"${times}(1 − {epsilon}{part})^m$",
        "strip_missed": f"{stage_for(scene).strip_noun} missed",
    }[link]


def _logged(ms: Ints, chances: Floats, view: Box) -> Floats:
    return np.array([ms, np.log10(np.clip(chances, 10.0 ** (view.lo[1] - 0.3), 1))])


@lru_cache(maxsize=4)
def _thinned(length: int) -> Ints:
    return np.unique(np.linspace(0, length - 1, 300).round().astype(np.int64))


def _own_curve(curve: Curve, view: Box, name: str) -> tuple[list[Mark], Label]:
    """The chance of failure on this density, with its interval if it is an estimate."""
    shown, (role, start, way) = _thinned(len(curve.m)), CURVES["exact"]
    truth = _logged(curve.m[shown], curve.failure[shown], view)
    if curve.exact and not curve.failure.any():
        never = Label(role, "this density never fails", [(*view.lo, 1, 1)], floats=True, still=True)
        return [Line(role, [truth])], never
    if curve.exact:
        return [Line(role, [truth])], curve_name(role, name, along(truth, view, start, way))
    low, high = (_logged(curve.m[shown], ends, view) for ends in curve.interval(shown))
    # Where no run failed only the interval is drawn: the chance is small, not known to be 0.
    seen = np.flatnonzero(curve.failure[shown] > 0)
    pieces = [truth[:, at] for at in np.split(seen, np.flatnonzero(np.diff(seen) > 1) + 1)]
    band = Region("interval", [np.hstack([low, high[:, ::-1]])])
    spots = along(truth[:, seen] if len(seen) > 1 else high, view, start, way)
    return [band, Line(role, [each for each in pieces if each.size])], curve_name(
        role, "estimate", spots
    )


@remembered
def _bound(chances: Floats, link: str, text: str, view: Box) -> tuple[Line, Label]:
    (role, start, way), ms = CURVES[link], _thinned(len(chances))
    path, size = _logged(ms, chances[ms], view), 1.15 if "$" in text else 1.0
    return Line(role, [path]), curve_name(role, text, along(path, view, start, way), size)


@lru_cache(maxsize=4)
def _delta_line(view: Box, limit: float) -> tuple[Line, Label]:
    name = Label("limit", "$δ$", level(view, limit, 0), 1.2, still=True)
    return segment("limit", 0, limit, view.hi[0], limit), name


@lru_cache(maxsize=8)
def failure_chart(
    curve: Curve,
    shown: tuple[str, ...],
    coming: tuple[str, ...] | None = None,
    held: Box | None = None,
) -> Figure:
    """With these of `CURVES`. Beside a chain, room is kept for those that are `coming`."""
    scene, chained = curve.scene, coming is not None
    end, limit = int(curve.m[-1]), math.log10(scene.delta)
    if (
        curve.needed and curve.promise.kind == "consistent" and end > 1000
    ):  # its bound is far past the fall
        end = min(end, int(round_up(3 * curve.needed)))
    view = held or Box((0, math.floor(limit) - 1), (end, 0.12))
    line, label = _delta_line(view, limit)
    marks: list[Mark] = [line]
    labels, later, moving = [label], list[Mark](), list[Mark]()
    for link in (*shown, *(coming or ())):
        own = marks
        if link == "exact" and not curve.pending:
            lines, label = _own_curve(curve, view, "run fails" if chained else "this density")
            own = moving if held else marks  # in a drag, the bounds stay the same backdrop
        elif (chances := curve.links[link]) is not None:
            *lines, label = _bound(chances, link, _link_name(scene, link), view)
        else:
            continue
        (own if link in shown else later).extend(lines)
        labels += [label] * (link in shown)
    words, y = (
        f"The chance of failure against m. {curve.sentence()}",
        Axis("chance, capped at 1" if chained else "P(error > ε)", log=True),
    )
    under = backdrop(*marks) if held else marks
    lines_to_come = [mark for mark in later + moving if isinstance(mark, Line)]
    return Figure(view, moving, labels, under, SAMPLES, y, description=words, coming=lines_to_come)


def at_m(chart: Figure, m: int) -> Figure:
    """A failure chart with the current m marked."""
    bottom, end = chart.view.lo[1], chart.view.hi[0]
    if m > end:
        beyond = note("$m$ →", [(end, bottom, -1, 1)], 1.1)
        return replace(chart, labels=[*chart.labels, beyond])
    # Dots, since an upright line would pass through the curves' names.
    roles = {role for role, _, _ in CURVES.values()}
    drawn = *chart.backdrop, *chart.marks
    paths = (p for n in drawn if isinstance(n, Line) and n.role in roles for p in n.paths)
    heights = [np.interp(m, *path) for path in paths if path[0, 0] <= m <= path[0, -1]]
    tick = chart.view.at(0, 0.05)[1]
    marks = (
        *chart.marks,
        segment("note", m, bottom, m, tick),
        Dots("reading", np.array([[m] * len(heights), heights])),
    )
    label = note("$m$", [(m, tick, 0, 1), (m, bottom, -1, 1), (m, bottom, 1, 1)], 1.1)
    return replace(chart, marks=marks, labels=[*chart.labels, label])


def sample_size_chart(scene: Scene) -> Figure:
    """The lecture's m against 1/ε: straight lines, only a little steeper for each smaller δ."""
    proof, end = scene.hypothesis_class.proof, round_up(4 / scene.epsilon)
    if not proof:
        return notice("no number of samples is enough")
    inverse = np.linspace(2, end, 40)
    deltas = (scene.delta, scene.delta / 10, scene.delta / 100)
    sizes = ([proof.sample_size(1 / k, delta) for k in inverse] for delta in deltas)
    paths = [np.array([inverse, each], float) for each in sizes]
    view = Box((0, 0), (end, round_up(paths[-1][1, -1])))
    marks: list[Mark] = []
    labels = []
    for role, delta, path in zip(("curve", "worst", "union"), deltas, paths, strict=True):
        if role != "curve" and (path == paths[0]).all():  # a VC bound may not depend on δ
            continue
        marks.append(Line(role, [path]))
        spots = along(path, view, 0.8, -1 if role == "curve" else 1)
        labels.append(Label(role, f"$δ$ = {number(delta)}", spots, names_line=True))
    x, size = 1 / scene.epsilon, proof.sample_size(scene.epsilon, scene.delta)
    marks.append(Dots("now", np.array([[x], [float(size)]]), 1.3))
    name = "The lecture's sample size" if scene.hypothesis_class.strip_proof else "The sample size"
    words = f"{name} grows in step with 1/ε, and is {count(size)} here."
    if guarantee(scene).kind != ("lecture" if scene.hypothesis_class.strip_proof else "consistent"):
        labels.append(Label("limit", "does not cover this scene", corners(view, 0), floats=True))
        words = f"{name} against 1/ε, which does not cover this scene."
    else:
        labels.append(Label("curve", count(size), [(x, size, 1, -1), (x, size, 1, 0)]))
    return Figure(view, marks, labels, x=Axis("1/ε"), y=SAMPLES, description=words)


def inequality_chart(scene: Scene) -> Figure:
    proof = scene.hypothesis_class.strip_proof
    x, used = np.linspace(-2, 1.5, 141), -scene.epsilon / (proof.split if proof else 1)
    view = Box((-2, -1), (1.5, 4))
    name = f"$x = −ε{_part_of_epsilon(scene)}$"
    marks: list[Mark] = [
        Line("edge", [np.array([[-2, 1.5], [0, 0]]), np.array([[0, 0], [-1, 4]])]),
        Line("bound", [np.array([x, np.exp(x)])]),
        segment("hypothesis", -2, -1, 1.5, 2.5),
        Dots("now", np.array([[used], [1 + used]]), 1.2),
    ]
    labels = [
        Label("bound", "$e^x$", [(1.1, math.exp(1.1), -1, 1)], 1.4, names_line=True),
        Label("hypothesis", "$1 + x$", [(0.6, 1.6, 1, -1)], 1.4, names_line=True),
        Label("curve", name, [(used, 1 + used, -1, 1)], 1.15),
    ]
    words = "The line 1 + x lies under the curve of e to the x, and touches it at 0."
    return Figure(view, marks, labels, x=Axis("x"), description=words)
