"""GIF and MP4 of the samples arriving, and the camera that a lesson's film shares."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg

from pac_model import Run, Scene
from pac_model.guarantee import film_end
from pac_model.replay import Replay
from pac_model.work import Progress, finish

from ..figures import build, layout
from ..figures.facts import gather
from ..figures.marks import Figure, Label, corners, note
from ..figures.stages import stage_for
from ..figures.text import label_width
from ..figures.theme import Theme
from ..lessons.motion import Motion
from .canvas import Page
from .encode import Pixels, Shot
from .options import EM, Options
from .vector import printed_labels

FRAME_MS, HOLD_MS = 80, 2400


def _sizes(scene: Scene, frames: int) -> list[int]:
    """The m of each frame."""
    last = film_end(scene)
    return sorted({round(m) for m in np.linspace(last, 0, min(frames, last + 1)).tolist()})


def _sweep(scene: Scene) -> list[Figure]:
    motion, run = Motion.of(None, scene, sweep=True), Run(scene)
    moments = motion.moments(FRAME_MS / 1000) if motion else []
    return [stage_for(scene)(run, (), each.swept).figure() for each in moments]


def _figures(scene: Scene, options: Options, ms: list[int]) -> Iterator[Figure]:
    name, run = options.figure, None
    faint = build.FAINT_RUNS * (name == "stage" and "runs" in scene.layers)
    replay = Replay(scene, (options.runs or 1000) if name == "runs" else faint)
    ended = Run(scene.replace(m=ms[-1]))
    facts = gather({name} & {"failure", "by-m"}, ended, options.runs)
    # A film starts from samples that a user's learner may refuse.
    scene = scene.replace(own=scene.chosen_learner.charted) if scene.own else scene
    for m in ms:
        run = Run(scene.replace(m=m), run)
        if replay.runs:
            finish(replay.at(run.scene))
        facts = gather([name], run, options.runs) if name == "by-k" else facts
        figure = build.figure(name, facts._replace(run=run, many=replay.latest))
        assert figure
        spots = corners(figure.view, 0) if name == "stage" else [(*figure.view.at(1, 0.6), -1, 0)]
        counter = note(f"m = {m:,}", spots)
        yield replace(figure, title=scene.title, labels=[*figure.labels, counter])


def draw(page: Page, artists: list[Artist], renderer: RendererAgg) -> None:
    for artist in artists:
        artist.set_figure(page.sheet)
        artist.draw(renderer)


class Camera:
    """Draws frames over a kept background, with each distinct label typeset only once."""

    def __init__(self, options: Options, em: float = EM) -> None:
        self.options, self.dpi, self.em = options, options.dpi, em
        self._setting: tuple[Any, ...] = ()
        self._stamps: dict[tuple[str, str, float], Pixels] = {}

    def shoot(self, figure: Figure) -> Pixels:
        options = self.options
        frame = layout.frame(figure, options.width, options.height, self.em)
        if not self._setting:
            self.page = Page(frame.page, Theme(options.theme), self.dpi)
            self.canvas: Any = FigureCanvasAgg(self.page.sheet)
        # A chart whose ticks grow wider must not change the size of the film.
        frame = layout.frame(figure, *self.page.size, self.em)
        renderer = self.canvas.get_renderer()
        setting = frame, figure.backdrop
        if setting != self._setting:
            self._setting = setting
            self.page.sheet.patch.draw(renderer)
            ground = self.page.marks(figure.backdrop, frame) + self.page.axes(figure, frame)
            draw(self.page, ground, renderer)
            self._background = self.canvas.copy_from_bbox(self.page.sheet.bbox)
        self.canvas.restore_region(self._background)
        leaders, rows = printed_labels(figure, frame)
        draw(self.page, self.page.marks([*figure.marks, *leaders], frame), renderer)
        scale = self.dpi / 72
        for label, centre in rows:
            stamp = self._stamp(label)
            x, y = centre[0] * scale, renderer.height - centre[1] * scale
            corner = round(x - stamp.shape[1] / 2), round(y - stamp.shape[0] / 2)
            renderer.draw_image(renderer.new_gc(), *corner, stamp)
        return np.asarray(renderer.buffer_rgba())

    def _stamp(self, label: Label) -> Pixels:
        key = label.role, label.text, label.size
        if key not in self._stamps:
            page = Page(
                ((label_width(label.text) * label.size + 1) * self.em, 2 * self.em),
                self.page.theme,
                self.dpi,
            )
            centre = page.size[0] / 2, page.size[1] / 2
            renderer = FigureCanvasAgg(page.sheet).get_renderer()  # type: ignore[no-untyped-call]
            draw(page, page.label(label.role, label.text, centre, label.size * self.em), renderer)
            self._stamps[key] = np.asarray(renderer.buffer_rgba())[::-1].copy()
        return self._stamps[key]


def shots(scene: Scene, options: Options, progress: Progress) -> Iterator[Shot]:
    ms, camera = _sizes(scene, options.frames), Camera(options)
    sweep = _sweep(scene.replace(m=ms[0])) if options.sweep and options.figure == "stage" else []
    count = len(sweep) + len(ms)
    for done, figure in enumerate(chain(sweep, _figures(scene, options, ms)), 1):
        yield camera.shoot(figure), HOLD_MS if done == count else FRAME_MS
        progress(done / count)
