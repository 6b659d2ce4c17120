"""One way from a scene to a file, for the command line and the window alike."""

import io
from pathlib import Path
from typing import Any

from pac_model import Run, Scene
from pac_model.files.disk import about, replacing
from pac_model.guarantee import film_end
from pac_model.limits import InputError, check_count
from pac_model.work import Progress

from ..figures import build, layout
from ..figures.disclosure import rows_note
from ..figures.marks import Figure
from ..figures.theme import Theme
from ..lessons.lesson import Lesson
from . import embed
from .options import EM, FILMS, MOST_FILM_PIXELS, MOST_FRAMES, MOST_PIXELS, SUFFIXES, Options


def export(scene: Scene, path: Path, options: Options, progress: Progress = lambda _: None) -> str:
    """Write the file, and say whether it carries the scene."""
    suffix = path.suffix.lower()
    with about(path):
        if suffix not in SUFFIXES:
            raise InputError(f"unknown suffix {suffix!r}; allowed: {' '.join(SUFFIXES)}")
        check_count("dpi", options.dpi, least=10, most=10_000)
        check_count("frames", options.frames, least=1, most=MOST_FRAMES)
    with replacing(path) as scratch:
        if suffix in FILMS:
            _film(scene, options, scratch, progress, gif=suffix == ".gif")
        else:
            scratch.write_bytes(render(scene, suffix, options, progress))
            progress(1)  # the last chance to cancel, before an earlier file is replaced
    return f"Wrote {path}. {scene_note(scene, suffix, options)}".strip()


def carries(scene: Scene, suffix: str, options: Options) -> bool:
    return suffix in embed.CARRIERS and options.with_scene and not embed.withheld(scene)


def scene_note(scene: Scene, suffix: str, options: Options) -> str:
    """What the file will tell of its scene, and of a table."""
    filmed = scene.replace(m=film_end(scene)) if suffix in FILMS else scene
    rows = rows_note([filmed] * (options.figure == "stage"))
    if suffix not in embed.CARRIERS:
        return rows
    if not options.with_scene:
        return f"The scene is left out. {rows}".strip()
    if reason := embed.withheld(scene):
        return f"The scene is left out, since {reason}. {rows}".strip()
    return "It carries the scene: open it in PAC Lab to edit it."


def _check_pixels(size: tuple[float, float], dpi: int, most: int) -> None:
    if size[0] * size[1] * (dpi / 72) ** 2 > most:
        raise InputError(f"this size and dpi make over {most:,} pixels; lower one of them")


def _film(scene: Scene, options: Options, path: Path, progress: Progress, *, gif: bool) -> None:
    from . import canvas, encode, film

    if not gif:
        encode.require_mp4()
    _check_pixels((options.width, options.height or options.width), options.dpi, MOST_FILM_PIXELS)
    with canvas.settings():
        film.write_film(scene, options, path, progress, gif=gif)


def render(scene: Scene, suffix: str, options: Options, progress: Progress | None = None) -> bytes:
    """The bytes of a still figure."""
    figure = build.complete(options.figure, Run(scene), options.runs, progress)
    carried = embed.token(scene) if carries(scene, suffix, options) else None
    return draw(figure, suffix, options, carried)


def draw(figure: Figure, suffix: str, options: Options, carried: str | None = None) -> bytes:
    """`carried` is the scene, as the file's metadata will hold it."""
    theme = Theme(options.theme)
    frame = layout.frame(figure, options.width, options.height, EM)
    if suffix == ".tex":
        from .tikz import tikz

        return tikz(figure, frame, theme, transparent=options.transparent).encode()

    from . import canvas

    metadata: dict[str, Any] = {"Title": figure.title or None}
    if suffix == ".pdf":
        metadata |= {"Subject": figure.description, "Keywords": carried, "CreationDate": None}
        metadata |= {"Creator": "PAC Lab"}
    elif suffix == ".svg":
        # The title is what browsers and screen readers give as an SVG's alternative text.
        metadata = {"Title": figure.description, "Description": figure.description, "Date": None}
        metadata |= {"Source": carried, "Creator": "PAC Lab", "Type": None, "Format": None}
    else:
        _check_pixels(frame.page, options.dpi, MOST_PIXELS)
        metadata |= {"Description": figure.description, "Comment": carried, "Software": "PAC Lab"}
    size, clear, dpi = frame.page, options.transparent, options.dpi
    if suffix == ".png":  # whole pixels, which matplotlib would otherwise round down to
        width, height = ((round(side * dpi / 72) + 1e-6) * 72 / dpi for side in size)
        size = width, height
    output = io.BytesIO()
    with canvas.settings():
        page = canvas.Page(size, theme, dpi, transparent=clear, embeds=suffix == ".pdf")
        page.add(page.figure(figure, frame))
        page.sheet.savefig(output, format=suffix[1:], metadata=metadata, transparent=clear)
    return output.getvalue()


def export_lesson(lesson: Lesson, path: Path, theme: str, progress: Progress) -> str:
    with about(path):
        if path.suffix.lower() != ".pdf":
            raise InputError("a lesson exports to .pdf only")
    from .handout import write_handout

    with replacing(path) as scratch:
        write_handout(lesson, scratch, Theme(theme), progress)
    rows = rows_note(step.outcome for step in lesson.steps if "stage" in step.figures)
    return f"Wrote {path}, with one page for each of {len(lesson.steps)} steps. {rows}".strip()
