"""The charts of risk and empirical risk, against m and against k."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pac_model import Box, Scene
from pac_model.error import target_risk
from pac_model.sweeps import Sweep

from .charts import SAMPLES, along, curve_name, finer, level, round_up
from .marks import Axis, Dots, Figure, Label, Line, Mark, Region, segment
from .text import share

SPREAD = (0.1, 0.9)  # the quantiles between which the runs are shaded


@lru_cache(maxsize=4)
def _means(sweep: Sweep, held: Box | None) -> Figure:
    x, best = np.array(sweep.values, dtype=float), target_risk(sweep.scene)
    tables = {"risk": sweep.risks, "empirical risk": sweep.empirical_risks}
    bands = {role: np.quantile(table, SPREAD, axis=1) for role, table in tables.items()}
    own = (
        {} if sweep.this_run is None else dict(zip(reversed(tables), sweep.this_run, strict=False))
    )
    every = np.concatenate([np.ravel(each) for each in (*bands.values(), *own.values(), best)])
    top = round_up(max(float(np.nanmax(every)) * 1.04, 0.01))
    step = round_up(top / 10)
    foot = max(math.floor(float(np.nanmin(every)) / step - 1) * step, -top / 40)
    ends = (0, x[-1] * 1.02) if sweep.over == "m" else (0.5, x[-1] + 0.5)
    view = held or Box.of(ends, (foot, top))
    marks: list[Mark] = [segment("target's risk", ends[0], best, ends[1], best)]
    labels: list[Label] = []
    for (role, table), way in zip(tables.items(), (1, -1), strict=True):
        if np.isnan(table).any():  # there is no sample
            continue
        (low, high), mean = bands[role], np.array([x, table.mean(axis=1)])
        marks.insert(0, Region(f"{role} spread", [np.array([[*x, *x[::-1]], [*low, *high[::-1]]])]))
        marks += [Line(f"own {role}", [np.array([x, own[role]])])] if own else []
        marks.append(Line(role, [mean]))
        spots = along(finer(mean), view, 0.75, way)
        labels.append(replace(curve_name(role, f"mean {role}", spots), short=role.split()[0]))
    name = curve_name("target's risk", "target's risk", level(view, best, 0))
    labels.append(replace(name, short="target"))
    if own and not np.isnan(own["empirical risk"]).any():
        path = finer(np.array([x, own["empirical risk"]]))
        labels.append(curve_name("own empirical risk", "this run", along(path, view, 0.95, 1), 0.9))
    axis = SAMPLES if sweep.over == "m" else Axis("most intervals k", whole=True)
    words = f"The mean risk and empirical risk of {sweep.runs:,} runs against {sweep.over}."
    words += f" The target's own risk is {share(best)}."
    return Figure(view, (), labels, marks, axis, Axis("risk"), description=words)


def chart(sweep: Sweep, scene: Scene, held: Box | None = None) -> Figure:
    """With the scene's own m or k marked, and the k that a held-out fifth would choose."""
    made = _means(sweep, held)
    (_, foot), (_, top) = made.view.lo, made.view.hi
    now = scene.m if sweep.over == "m" else scene.hypothesis_class.k or 0
    if sweep.over == "m":
        tick = made.view.at(0, 0.05)[1]
        marks: list[Mark] = [segment("note", now, foot, now, tick)]
        labels = [Label("note", "$m$", [(now, tick, *way) for way in ((0, 1), (-1, 0), (1, 0))])]
        return replace(made, marks=marks, labels=[*made.labels, *labels])
    assert sweep.this_run is not None
    readings = np.array([[now, now], sweep.this_run[:2, sweep.values.index(now)]])
    grip = np.array([[now], [made.view.at(0, 0.95)[1]]])
    marks = [
        segment("cursor", now, foot, now, top),
        Dots("reading", readings),
        Dots("handle", grip),
    ]
    labels = [Label("bound", f"$k$ = {now}", [(*grip[:, 0], way, 0) for way in (1, -1)])]
    if chosen := sweep.held_out:
        at = chosen, made.view.at(0, 0.04)[1]
        marks.append(Dots("held out", np.array(at)[:, None]))
        spots = [(*at, way, 0) for way in (1, -1)] + [(*at, way, 1) for way in (1, -1)]
        labels.append(Label("held out", "held-out choice of k", spots, 0.9, "held-out k"))
    words = f"{made.description} Thin lines are this run's."
    words += f" A held-out fifth of it chooses k = {chosen}." * bool(chosen)
    return replace(made, marks=marks, labels=[*made.labels, *labels], description=words)
