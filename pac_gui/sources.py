"""Whatever a user may open: a scene, a lesson, a built-in, or a figure that carries its scene."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pac_model.files import scene_file
from pac_model.files.disk import about, read_bytes
from pac_model.scene import Scene
from pac_model.toml_table import TomlTable

from .export import embed

if TYPE_CHECKING:
    from .lessons import lesson


def open_source(source: str | Path) -> Scene | lesson.Lesson:
    with about(source):
        path = Path(source)
        if is_figure(path):
            return read(embed.extract(read_bytes(path)), path.parent)
        return read(scene_file.read_source(source), path.parent)


def built_in(name: str) -> Scene | lesson.Lesson:
    """A built-in, even if the current folder has a file of the same name."""
    files = scene_file.built_in("scenes") | scene_file.built_in("lessons")
    return read(files[name].read_text(encoding="utf-8"), Path(str(files[name])).parent)


def read(text: str, folder: Path) -> Scene | lesson.Lesson:
    keys = TomlTable.parse(text)
    if "step" not in keys:
        return scene_file.from_toml(keys)
    from .lessons import lesson_file  # only now, to spare the commands that take scenes

    return lesson_file.from_toml(keys, folder)


def is_figure(source: str | Path) -> bool:
    return Path(source).suffix.lower() in embed.CARRIERS


def catalogue(folder: str) -> dict[str, tuple[str, str]]:
    """The title and the concept of each built-in scene, or the title of each lesson."""
    listed = {}
    for name, file in scene_file.built_in(folder).items():
        keys = TomlTable.parse(file.read_text(encoding="utf-8"))
        listed[name] = keys.text("title"), keys.text("concept")
    return listed
