"""What the commands share: a scene with its overrides, progress, and two kinds of output."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pac_model.files.disk import about, keep_apart
from pac_model.limits import InputError, choose, typed_number

from .deferred import defer_unused

if TYPE_CHECKING:
    from pac_model.scene import Scene

    from ..lessons.lesson import Lesson

Decorator = Callable[[Any], Any]
FILE = click.Path(path_type=Path, readable=False)


def _all(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def one_of(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def counts(text: str) -> list[int]:
    """Whole numbers between commas. With `10,15,...,100`, the first two set the step."""
    parts = re.findall(r"[^\s,;]+", text.replace("…", "..."))
    if (
        not all(re.fullmatch(r"\d{1,9}|\.\.\.", part) for part in parts)
        or "..." in parts[:2] + parts[-1:]
    ):
        raise InputError(f"{text[:60]!r} is not a list such as 10,20,50 or 10,15,...,100")
    found: list[int] = []
    for index, part in enumerate(parts):
        if part != "...":
            found.append(int(part))
        elif (step := found[-1] - found[-2]) > 0 and parts[index + 1] != "...":
            found += range(found[-1] + step, int(parts[index + 1]), step)[:10_000]
        else:
            raise InputError("the two values before ... must rise")
    return found


chances = _all(
    click.option("--epsilon", type=typed_number, metavar="E", help="The error allowed, as in 5%."),
    click.option("--delta", type=typed_number, metavar="D", help="The chance of failure allowed."),
    click.option("-m", type=int, help="The number of samples."),
    click.option("-k", type=int, help="The most intervals in a hypothesis."),
)
overrides = _all(
    chances,
    click.option("--seed", type=int, help="The seed of the samples."),
    click.option("--run", type=int, help="Which of the seed's runs to take."),
    click.option("--hypotheses", metavar="CLASS", help="The learner's class, if not the target's."),
    click.option("--learner", metavar="NAME|FILE.py", help="Such as tightest, or a file to run."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
results = _all(
    click.argument("source", metavar="SCENE"),
    overrides,
    click.option("--csv", type=FILE, metavar="FILE", help="Also write the rows to this file."),
    as_json,
)


def opened(source: str | None, changes: dict[str, Any]) -> Scene | Lesson:
    from pac_model.files.learner_file import LearnerFile
    from pac_model.files.scene_file import built_in_scene
    from pac_model.scene import Scene

    from ..sources import open_source

    defer_unused()
    found = built_in_scene() if source is None else open_source(source)
    given = {k: v for k, v in changes.items() if v is not None}
    with about(source or "the first scene"):
        if isinstance(found, Scene):
            if given.get("learner", "").lower().endswith(".py"):
                given["own"] = LearnerFile.read(given.pop("learner"))
            return found.replace(**given)
        if given:
            raise InputError(f"a lesson sets its own scenes, so {', '.join(given)} cannot be given")
    return found


def scene_of(source: str, changes: dict[str, Any], output: Path | None) -> Scene:
    from pac_model.scene import Scene

    keep_apart(output, source, changes["learner"])
    found = opened(source, changes)
    if not isinstance(found, Scene):
        raise InputError(f"{source}: this is a lesson, and a scene is needed here")
    return found


def layer_names(lists: tuple[str, ...]) -> set[str]:
    from pac_model.scene import LAYERS

    return {choose("layer", name, LAYERS) for name in ",".join(lists).split(",") if name.strip()}


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=1000, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield lambda done: bar.update(round(1000 * done) - bar.pos)


def report(fields: dict[str, Any], lines: list[tuple[str, str]], *, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(fields, allow_nan=False))
        return
    width = max(len(name) for name, _ in lines)
    for name, value in lines:
        click.echo(f"{name:<{width}}  {value}" if name else value)
