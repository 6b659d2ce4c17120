"""Lesson files. Format 1 is read as the Markdown that looks the same; format 2 is written."""

import contextlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from pac_model.files import scene_file
from pac_model.files.disk import about
from pac_model.limits import InputError, check_count, choose, label, one_line
from pac_model.scene import Scene
from pac_model.toml_table import TomlTable

from ..figures import FIGURES, formula
from . import markdown, numbers
from .lesson import ACTIONS, MOST_CLICKS, MOST_SLIDES, Action, Click, Lesson, Slide, step_name
from .paths import named_file

MOST_PLAIN_TEXT, MOST_FORMULAS = 600, 6
_CLICK_KEYS = ("text", "math", "numbers", "scene", "set")


def from_toml(keys: TomlTable, folder: Path) -> Lesson:
    """Scene files and pictures that steps name are looked for in `folder`."""
    keys.allow("format", "title", "step")
    tables = keys.tables("step")
    check_count("the number of steps", len(tables), least=1, most=MOST_SLIDES)
    reader, slides = _Reader(folder.absolute(), plain=keys.format == 1), []
    for index, table in enumerate(tables):
        title = table.values.get("title")
        with about(step_name(index, one_line(title) if isinstance(title, str) else "")):
            slides.append(reader.slide(TomlTable(table.values)))
    title, files = label("title", keys.text("title")), tuple(dict.fromkeys(reader.files))
    return Lesson(title, tuple(slides), reader.plain, reader.folder, files)


class _Reader:
    """Reads clicks in order, since each goes on from the scene that the last one left."""

    def __init__(self, folder: Path, *, plain: bool) -> None:
        self.folder, self.plain = folder, plain
        self.files: list[Path] = []
        self._last: Click | None = None

    def slide(self, keys: TomlTable) -> Slide:
        for key in sorted({"notes", "click", "sweep"} & keys.values.keys() if self.plain else ()):
            raise InputError(f"{key} needs the line format = 2 at the top of the file")
        keys.allow("title", "figures", "notes", "click", *_CLICK_KEYS, *ACTIONS)
        figures = [choose("figure", name, FIGURES) for name in keys.texts("figures")]
        if not figures and (self.plain or "figures" not in keys):
            figures = ["stage"]
        if len(set(figures)) != len(figures) or len(figures) > 2:
            raise keys.refuse("figures", "one figure, or two different ones")
        clicks = [self._click(keys, None)]
        if action := _action(keys):
            self._last = Click(clicks[0].scene, action=action)
            clicks.append(self._last)
        tables = keys.tables("click")
        check_count("the number of clicks", len(tables), most=MOST_CLICKS)
        for number, table in enumerate(tables, 1):
            with about(f"click {number}"):
                own = TomlTable(table.values)
                own.allow("notes", *_CLICK_KEYS, *ACTIONS)
                clicks.append(self._click(own, _action(own)))
        return Slide(label("title", keys.text("title")), tuple(clicks), tuple(figures))

    def _click(self, keys: TomlTable, action: Action | None) -> Click:
        text, math, lines = keys.text("text"), keys.texts("math"), keys.texts("numbers")
        if self.plain:
            length = len(text) + sum(map(len, lines))
            check_count("the length of text and numbers", length, most=MOST_PLAIN_TEXT)
            paragraphs = (" ".join(one_line(each).split()) for each in re.split(r"\n\s*\n", text))
            text = "\n\n".join(map(markdown.escaped, filter(None, paragraphs)))
        check_count("the number of formulas", len(math), most=MOST_FORMULAS)
        for tex in math:
            formula.check(tex)
        parts = [text] * bool(text) + [*map(markdown.displayed, math), *map(_aside, lines)]
        self._last = Click(self._scene(keys), "\n\n".join(parts), keys.text("notes"), action)
        return self._last

    def _scene(self, keys: TomlTable) -> Scene:
        name, changes = keys.text("scene"), keys.table("set").values
        if name and os.path.isfile(path := named_file(self.folder, name)):
            self.files.append(path)
            scene = scene_file.load(path)
        elif name:
            scene = scene_file.load(name)
            # A format 1 lesson shows a built-in's whole domain, as it was written to.
            scene = scene.replace(view=None) if self.plain and not os.path.isfile(name) else scene
        elif "concept" in changes:
            return scene_file.from_toml(TomlTable(changes))
        elif self._last:
            scene = self._last.outcome
        elif self.plain:
            raise InputError(
                "scene is missing; the first step needs a built-in scene or a scene file"
            )
        else:
            scene = scene_file.built_in_scene()
        return _changed(scene, changes)


def _changed(scene: Scene, changes: dict[str, Any]) -> Scene:
    if not changes:
        return scene
    values = scene_file.to_keys(scene) | changes
    return scene_file.from_toml(TomlTable({k: v for k, v in values.items() if v is not False}))


def _aside(line: str) -> str:
    parts = re.split(r"\{([^{}]*)\}", one_line(line))
    parts[::2] = map(markdown.escaped, parts[::2])
    parts[1::2] = (f"{{{choose('number', name, numbers.FIELDS)}}}" for name in parts[1::2])
    return f"###### {''.join(parts)}"


def _action(keys: TomlTable) -> Action | None:
    given = [kind for kind in ACTIONS if kind in keys]
    if len(given) > 1:
        raise InputError(f"a step has at most one action, not {' and '.join(given)}")
    if given and given[0] in ("play", "resample"):
        return Action(given[0], keys.whole(given[0]))
    return Action(given[0]) if given and keys.flag(given[0]) else None


def moved(lesson: Lesson, folder: Path) -> Lesson:
    """The lesson as a file in this folder holds it: in format 2, and with its pictures in reach."""

    def path(old: str) -> str:
        with contextlib.suppress(ValueError):  # another drive
            return Path(os.path.relpath(lesson.folder / old, folder)).as_posix()
        return (lesson.folder / old).as_posix()

    def repathed(click: Click) -> Click:
        return replace(click, text=markdown.with_picture_paths(click.text, path))

    slides = (replace(each, clicks=tuple(map(repathed, each.clicks))) for each in lesson.slides)
    return Lesson(lesson.title, tuple(slides), folder=folder)


def dumps(lesson: Lesson) -> str:
    """Each scene is written as its difference from the one before, and no other file is named."""
    sections, last = [f"format = 2\n{_text('title', lesson.title)}"], None
    for slide in lesson.slides:
        for index, click in enumerate(slide.clicks):
            table = "step.click" if index else "step"
            lines = [f"[[{table}]]\n", _text("title", "" if index else slide.title)]
            lines += [_text("text", click.text), _text("notes", click.notes)]
            keys: dict[str, Any] = {}
            if not index and slide.figures != ("stage",):
                keys["figures"] = list(slide.figures)
            if action := click.action:
                keys[action.kind] = action.amount if action.kind in ("play", "resample") else True
            lines += [scene_file.lines(keys), _scene_text(click.scene, last, f"{table}.set")]
            sections.append("".join(lines))
            last = click.outcome
    return "\n".join(sections)


def _scene_text(scene: Scene, last: Scene | None, table: str) -> str:
    if scene == last:
        return ""
    keys = scene_file.to_keys(scene)
    if last and last.concept == scene.concept:
        old = scene_file.to_keys(last)
        keys = {key: keys.get(key, False) for key in keys | old if keys.get(key) != old.get(key)}
    keys.pop("format", None)
    parts = {key: keys.pop(key) for key in ("density", "test_density") if keys.get(key)}
    text = f"\n[{table}]\n{scene_file.lines(keys)}"
    for key, own in parts.items():
        text += "".join(f"\n[[{table}.{key}]]\n{scene_file.lines(part)}" for part in own)
    return text


def _text(key: str, text: str) -> str:
    """In single quotes where that can be, so that TeX keeps its single backslashes."""
    if not text:
        return ""
    literal = text.replace("\n", "").isprintable() and "'''" not in text
    if literal and ("\n" in text or "\\" in text):
        start = "\n" * ("\n" in text)
        return f"{key} = '''{start}{text}'''\n"
    return scene_file.lines({key: text})
