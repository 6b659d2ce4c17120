"""Scene files, and the built-in ones."""

import contextlib
import json
import re
from functools import lru_cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import numpy as np

from ..concepts import CLASSES, concept_class
from ..densities import Cells, Gaussian, Part, Points, Uniform
from ..limits import MAX_PARTS, MAX_PLACED, InputError, check_count, choose
from ..scene import DEFAULT_LAYERS, LAYERS, Scene
from ..shapes import AXES, Box
from ..toml_table import TomlTable
from .comments import edited, with_comments
from .disk import about, decode, read_bytes, write_bytes

LONGEST_TYPED = 100_000  # characters; a longer file keeps its comments, but not its layout
SCENE_KEYS = (
    *("format", "title", "concept", "hypotheses", "k", "learner", "epsilon", "delta", "m", "seed"),
    *("run", "placed", "labelling", "layers", "view", "domain", "target", "density"),
    *("test_density", "noise"),
)


def built_in(folder: str) -> dict[str, Traversable]:
    """The built-in "scenes" or "lessons", by name."""
    files = resources.files(f"pac_model.resources.{folder}").iterdir()
    return dict(sorted((f.name[:-5], f) for f in files if f.name.endswith(".toml")))


def read_source(source: str | Path) -> str:
    """The text of a file or, where there is no such file, of a built-in scene or lesson."""
    path = Path(source)
    if path.exists() and not path.is_dir():
        return decode(read_bytes(path))
    known = built_in("scenes") | built_in("lessons")
    try:
        return known[choose("name", str(source), known)].read_text(encoding="utf-8")
    except InputError as error:
        hint = str(error).partition("; ")[2].partition("allowed")[0]
        raise InputError(f"no such file or built-in; {hint}`pac-lab scenes` lists them") from None


def load(source: str | Path) -> Scene:
    """The scene in a file, or the built-in scene of that name."""
    with about(source):
        return loads(read_source(source))


def built_in_scene(concept: str = CLASSES[0]) -> Scene:
    """The scene that a class starts with, even if a file here has that name."""
    return loads(built_in("scenes")[concept].read_text(encoding="utf-8"))


def loads(text: str) -> Scene:
    return from_toml(TomlTable.parse(text))


def save(scene: Scene, path: str | Path) -> None:
    """Write the scene's file. If there is one already, its comments are kept."""
    write_bytes(Path(path), dumps_like(scene, typed_text(Path(path))).encode())


def typed_text(path: Path) -> str:
    """The text that is there, if it looks like a scene or a lesson."""
    with contextlib.suppress(InputError, OSError):
        text = decode(read_bytes(path)) if path.is_file() else ""
        if re.search(r"concept\W{0,9}=|\[\[\W{0,9}step", text, re.IGNORECASE):
            return text
    return ""


def dumps_like(scene: Scene, typed: str) -> str:
    """The text of the scene's file, with the comments and layout of an earlier one."""
    plain = dumps(scene)
    if "#" not in typed:
        return plain
    if max(len(typed), len(plain)) <= LONGEST_TYPED:
        with contextlib.suppress(InputError):  # the earlier text may not be a scene
            text = with_comments(typed, edited(typed, dumps(loads(typed)), plain))
            # A key that was left out may have another default now, such as another class's learner.
            if loads(text) == scene:
                return text
    return with_comments(typed, plain)


def from_toml(keys: TomlTable) -> Scene:
    if "step" in keys:
        raise InputError("this is a lesson, and a scene is needed here")
    keys.allow(*SCENE_KEYS)
    concept = concept_class(keys.name("concept", CLASSES))
    dims, axes = concept.dims, AXES[: concept.dims]
    frame, noise, target = keys.table("domain"), keys.table("noise"), keys.table("target")
    frame.allow(*axes, "x_label", "y_label")
    noise.allow("positive", "negative")
    domain = frame.box(dims, Box.of(*[(0, 1)] * dims))

    def inner_box(parent: TomlTable, key: str, default: Box | None) -> Box | None:
        parent.table(key).allow(*axes)
        return parent.table(key).box(dims, default) if key in parent else None

    def parts(key: str) -> tuple[Part, ...]:
        tables = keys.tables(key)
        check_count(f"the number of {key} parts", len(tables), most=MAX_PARTS)
        return tuple(_part(table, domain) for table in tables)

    placed = keys.points("placed", dims).T.tolist() if "placed" in keys else []
    check_count("the number of placed samples", len(placed), most=MAX_PLACED)
    layers = keys.texts("layers") if "layers" in keys else DEFAULT_LAYERS
    return Scene(
        concept=concept.name,
        domain=domain,
        target=concept.read(target, domain),
        hole=inner_box(target, "hole", None),
        hypotheses=keys.name("hypotheses", CLASSES, concept.name),
        learner=keys.text("learner"),
        k=keys.whole("k") if "k" in keys else None,
        density=parts("density"),
        test_density=parts("test_density"),
        epsilon=keys.number("epsilon", 0.1),
        delta=keys.number("delta", 0.05),
        m=keys.whole("m"),
        seed=keys.whole("seed"),
        run=keys.whole("run"),
        title=keys.text("title"),
        x_label=frame.text("x_label"),
        y_label=frame.text("y_label"),
        noise_positive=noise.number("positive", 0),
        noise_negative=noise.number("negative", 0),
        placed=tuple(map(tuple, placed)),
        labelling=keys.text("labelling"),
        layers=frozenset(layers),
        view=inner_box(keys, "view", domain),
    )


def _part(keys: TomlTable, domain: Box) -> Part:
    dims, axes = domain.dims, AXES[: domain.dims]
    own = {
        "gaussian": ("mean", "sd", "correlation")[: dims + 1],
        "box": axes,
        "points": ("at", "weights"),
        "cells": (*axes, "levels"),
    }
    if "kind" not in keys:
        keys.allow("kind", "weight", *dict.fromkeys(k for names in own.values() for k in names))
    kind = keys.name("kind", own)
    keys.allow("kind", "weight", *own[kind], "from_table")
    common: dict[str, Any] = {"weight": keys.number("weight", 1)}
    common["from_table"] = keys.flag("from_table")
    if kind == "gaussian":
        mean, sd = keys.point("mean", dims), keys.point("sd", dims)
        return Gaussian(mean, sd, keys.number("correlation", 0), **common)
    if kind == "box":
        return Uniform(keys.box(dims, domain), **common)
    if kind == "points":
        weights = keys.shaped("weights", "a list of numbers", 1) if "weights" in keys else None
        return Points.of(keys.points("at", dims), weights, **common)
    wanted = "a list of numbers" if dims == 1 else "a list of equally long rows of numbers"
    levels = keys.shaped("levels", wanted, dims)
    return Cells.of(keys.box(dims, domain), levels if dims == 1 else levels[::-1].T, **common)


def dumps(scene: Scene) -> str:
    """The text of the scene's file, in the oldest format that can hold it."""
    placed, target = scene.placed_points, scene.concept_class.write(scene.target)
    new = "rows" in scene.layers or scene.hypotheses or scene.labelling or scene.learner == "erm"
    top = {
        "format": 2 if new else scene.concept_class.format,
        **_given(title=scene.title),
        **_given(
            concept=scene.concept, hypotheses=scene.hypotheses, k=scene.k, learner=scene.learner
        ),
        **{key: getattr(scene, key) for key in ("epsilon", "delta", "m", "seed", "run")},
        **_given(placed=(placed[0] if len(placed) == 1 else placed.T).tolist()),
        **_given(labelling=scene.labelling, view=scene.view and scene.view.named()),
    }
    if scene.layers != frozenset(DEFAULT_LAYERS):
        top["layers"] = [name for name in LAYERS if name in scene.layers]
    tables = _given(
        domain=scene.domain.named() | _given(x_label=scene.x_label, y_label=scene.y_label),
        target=target | _given(hole=scene.hole and scene.hole.named()),
        noise=_given(positive=scene.noise_positive, negative=scene.noise_negative),
    )
    sections = [lines(top), *(f"\n[{name}]\n{lines(keys)}" for name, keys in tables.items())]
    for name in ("density", "test_density"):
        for part in getattr(scene, name):
            sections += [f"\n[[{name}]]\n", _part_lines(part)]
    return "".join(sections)


def to_keys(scene: Scene) -> dict[str, Any]:
    """The top-level keys of the scene's file."""
    return TomlTable.parse(dumps(scene)).values


def _given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


@lru_cache(maxsize=4)  # a table's rows are slow to write, and the same at every autosave
def _part_lines(part: Part) -> str:
    common = {"kind": part.kind, "weight": float(part.weight)} | _given(from_table=part.from_table)
    return lines(common | part.keys())


def lines(table: dict[str, Any]) -> str:
    """Keys and values as TOML, one a line."""
    return "".join([piece for pair in table.items() for piece in (*_line(*pair), "\n")])


def _line(key: str, value: Any) -> list[str]:
    """In pieces, so that a window can paint while a large table is written."""
    if isinstance(value, dict):
        return [f"{key} = {{ {', '.join(''.join(_line(*pair)) for pair in value.items())} }}"]
    if not isinstance(value, list | np.ndarray):
        return [f"{key} = {_json(value)}"]
    texts = [
        ", " * bool(at) + _json(value[at : at + 500]).replace(".0,", ",").replace(".0]", "]")[1:-1]
        for at in range(0, len(value), 500)
    ]
    if sum(map(len, texts)) > 78 and np.ndim(value[0]):
        return [f"{key} = [\n  ", *(text.replace(", [", ",\n  [") for text in texts), "\n]"]
    return [f"{key} = [", *texts, "]"]


def _json(value: Any) -> str:
    # JSON's numbers, texts and lists are TOML too; TOML writers put each number on its own line.
    text = json.dumps(value, ensure_ascii=False, default=np.ndarray.tolist)
    return text.replace("\u00a0", r"\u00a0").replace("\x7f", r"\u007f")
