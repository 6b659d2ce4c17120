"""A lesson is a list of steps, each with a scene and perhaps an action on it."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pac_model.files import scene_file
from pac_model.files.disk import about
from pac_model.limits import InputError, check_count, choose, label, one_line
from pac_model.many_runs import trials_here
from pac_model.scene import Scene
from pac_model.toml_table import TomlTable

from ..figures import FIGURES, formula
from . import numbers

MOST_STEPS, MOST_TEXT, MOST_FORMULAS, LONGEST_FORMULA = 200, 600, 6, 300
ACTIONS = ("play", "resample", "failed_run")


@dataclass(frozen=True)
class Action:
    kind: str
    amount: int

    @property
    def name(self) -> str:
        names = {"play": f"play to m = {self.amount:,}", "resample": "resample"}
        return names.get(self.kind, "open a failed run")

    def frames(self, scene: Scene) -> tuple[list[Scene], float]:
        """The scenes that the action shows in turn, and the seconds between them."""
        if self.kind == "play":
            ms = np.linspace(scene.m, self.amount, min(abs(self.amount - scene.m), 120) + 1)
            shown = [scene.replace(m=round(m)) for m in ms[1:].tolist()] or [scene]
            return shown, min(0.4, 5 / len(shown))
        if self.kind == "resample":
            return [scene.replace(run=scene.next_run(k)) for k in range(1, self.amount + 1)], 0.9
        failed = trials_here(scene, 1000 if scene.m <= 2000 else 20).next_failed(scene.run)
        return [scene if failed is None else scene.replace(run=failed)], 0.0


@dataclass(frozen=True)
class Words:
    title: str = ""
    paragraphs: tuple[str, ...] = ()
    math: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()

    def names(self) -> set[str]:
        """The live numbers that these words show."""
        return {name for line in self.numbers for name in numbers.names(line)}


@dataclass(frozen=True)
class Step:
    scene: Scene
    words: Words
    figures: tuple[str, ...] = ("stage",)
    action: Action | None = None

    @cached_property
    def outcome(self) -> Scene:
        return self.action.frames(self.scene)[0][-1] if self.action else self.scene


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    #: The scene files that its steps name.
    files: tuple[Path, ...] = ()


def from_toml(keys: TomlTable, folder: Path) -> Lesson:
    """Scene files that steps name are looked for in `folder`."""
    keys.allow("format", "title", "step")
    if keys.format != 1:
        raise InputError(f"format {keys.format} is unknown; this PAC Lab reads lessons of format 1")
    tables = keys.tables("step")
    check_count("the number of steps", len(tables), least=1, most=MOST_STEPS)
    steps: list[Step] = []
    for number, table in enumerate(tables, 1):
        title = table.values.get("title")
        named = f" ({one_line(title[:60])})" if isinstance(title, str) else ""
        with about(f"step {number}{named}"):
            steps.append(_step(TomlTable(table.values), steps[-1] if steps else None, folder))
    files = tuple(filter(os.path.isfile, dict.fromkeys(folder / t.text("scene") for t in tables)))
    return Lesson(label("title", keys.text("title")), tuple(steps), files)


def _step(keys: TomlTable, before: Step | None, folder: Path) -> Step:
    keys.allow("title", "text", "math", "numbers", "scene", "set", "figures", *ACTIONS)
    text, lines, math = keys.text("text"), keys.texts("numbers"), keys.texts("math")
    check_count("the length of text and numbers", len(text) + sum(map(len, lines)), most=MOST_TEXT)
    check_count("the number of formulas", len(math), most=MOST_FORMULAS)
    for tex in math:
        check_count("the length of a formula", len(tex), least=1, most=LONGEST_FORMULA)
        formula.check(tex)
    for line in lines:
        numbers.names(line)
    figures = [choose("figure", name, FIGURES) for name in keys.texts("figures")] or ["stage"]
    if len(set(figures)) != len(figures) or len(figures) > 2:
        raise keys.refuse("figures", "one figure, or two different ones")
    paragraphs = [" ".join(one_line(each).split()) for each in re.split(r"\n\s*\n", text)]
    title, said = label("title", keys.text("title")), tuple(filter(None, paragraphs))
    words = Words(title, said, tuple(math), tuple(map(one_line, lines)))
    return Step(_scene(keys, before, folder), words, tuple(figures), _action(keys))


def _scene(keys: TomlTable, before: Step | None, folder: Path) -> Scene:
    name, changes = keys.text("scene"), keys.table("set").values
    if name:
        scene = scene_file.load(folder / name if os.path.isfile(folder / name) else name)
    elif "concept" in changes:
        return scene_file.from_toml(TomlTable(changes))
    elif before:
        scene = before.outcome
    else:
        raise InputError("scene is missing; the first step needs a built-in scene or a scene file")
    if not changes:
        return scene
    values = TomlTable.parse(scene_file.dumps(scene)).values
    return scene_file.from_toml(TomlTable(values | changes))


def _action(keys: TomlTable) -> Action | None:
    given = [kind for kind in ACTIONS if kind in keys]
    if len(given) > 1:
        raise InputError(f"a step has at most one action, not {' and '.join(given)}")
    if "play" in keys:
        check_count("play", keys.whole("play"))
    elif "resample" in keys:
        check_count("resample", keys.whole("resample"), least=1, most=100)
    else:
        return Action("failed_run", 1) if keys.flag("failed_run") else None
    return Action(given[0], keys.whole(given[0]))
