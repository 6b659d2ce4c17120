"""One way from a scene to a file, for the command line and the window alike."""

import io
from collections.abc import Iterator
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
from ..figures.shattering import CHARTS
from ..figures.text import plural
from ..figures.theme import Theme
from ..lessons.lesson import Lesson
from . import embed
from .options import EM, FILMS, MOST_FILM_PIXELS, MOST_FRAMES, MOST_PIXELS, SUFFIXES, Options


def export(scene: Scene, path: Path, options: Options, progress: Progress = lambda _: None) -> str:
    """Write the file, and say whether it carries the scene."""
    suffix = path.suffix.lower()
    if why := build.refusal(options.figure, scene):
        raise InputError(f"{options.figure}: {why}")
    with about(path):
        if suffix not in SUFFIXES:
            raise InputError(f"unknown suffix {suffix!r}; allowed: {' '.join(SUFFIXES)}")
        if suffix in FILMS and (scene.labelling or options.figure in CHARTS):
            raise InputError("a film shows samples arriving, and shattering has none")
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
    from . import film

    _check_pixels((options.width, options.height or options.width), options.dpi, MOST_FILM_PIXELS)
    _encode(film.shots(scene, options, progress), film.FRAME_MS, path, gif=gif)


def _encode(shots: Iterator[Any], frame_ms: int, path: Path, *, gif: bool) -> None:
    from . import canvas, encode

    with canvas.settings():
        if gif:
            encode.gif(shots, path)
        else:
            encode.require_mp4()
            encode.mp4(shots, frame_ms, path)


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


def export_lesson(lesson: Lesson, path: Path, options: Options, progress: Progress) -> str:
    """A handout, or a film."""
    suffix, count = path.suffix.lower(), len(lesson.slides)
    slides = options.slides or range(count)
    with about(path):
        if suffix not in (".pdf", *FILMS):
            raise InputError("a lesson exports to .pdf, .gif or .mp4 only")
    if slides.stop > count:
        raise InputError(f"the lesson has only {plural(count, 'slide')}")
    if problem := lesson.problem(slides):
        raise InputError(problem)
    places = [place for place in lesson.places if place.slide in slides]
    if suffix == ".pdf" and not options.clicks:  # each slide as it stands at its last click
        places = list({place.slide: place for place in places}.values())
    with replacing(path) as scratch:
        if suffix == ".pdf":
            from .handout import write_handout

            write_handout(lesson, places, scratch, Theme(options.theme), progress)
        else:
            from . import lesson_film

            shots = lesson_film.shots(lesson, places, options.theme, progress)
            _encode(shots, lesson_film.FRAME_MS, scratch, gif=suffix == ".gif")
    shown = [lesson.click(p) for p in places if "stage" in lesson.slides[p.slide].figures]
    scenes = (
        scene
        for click in shown
        for scene in (
            click.action.frames(click.scene)[0]
            if click.action and suffix in FILMS
            else [click.outcome]
        )
    )
    made = f"one page for each of {plural(len(places), 'click' if options.clicks else 'slide')}"
    made = made if suffix == ".pdf" else plural(len(slides), "slide")
    return f"Wrote {path}, with {made}. {rows_note(scenes)}".strip()
