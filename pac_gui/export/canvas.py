"""Figures drawn by matplotlib, on a page measured in points from its top left corner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure as Sheet
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import Stroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from pac_model.arrays import Floats

from ..figures.layout import TICK, TICK_SIZE, Frame
from ..figures.marks import Dots, Figure, Heat, Line, Mark, Region, Samples
from ..figures.text import tex
from ..figures.theme import HATCH_WIDTH, MARKERS, STYLES, Style, Theme
from . import fonts
from .crowd import crowd
from .options import PRINT_WEIGHT
from .vector import MOST_MARKERS, bands, marker_size, printed_labels, simplified, split_samples

SETTINGS: Any = {
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "mathtext.fontset": "stix",
    "svg.hashsalt": "pac-lab",  # the same bytes every time
    "path.snap": False,
}


@contextmanager
def settings() -> Iterator[None]:
    """Our settings alone, whatever the user's matplotlibrc says."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(SETTINGS)
        yield


def _path(pieces: Sequence[Floats], *, closed: bool) -> Path:
    return Path.make_compound_path(
        *(Path(np.vstack([p.T, p.T[:1]]), closed=True) if closed else Path(p.T) for p in pieces)
    )


def _even_odd(rings: Sequence[Floats]) -> list[Floats]:
    """Rings turned so that matplotlib's winding rule leaves each inner ring a hole."""
    bounds = np.array([[*ring.min(axis=1), *-ring.max(axis=1)] for ring in rings])
    around = (bounds[:, None] <= bounds[None]).all(axis=2)
    depths = (around & (~around.T | np.tri(len(rings), dtype=bool).T)).sum(axis=0)
    turned = []
    for (x, y), depth in zip(rings, depths, strict=True):
        area = np.dot(x - x[0], np.roll(y, -1) - np.roll(y, 1))
        turned.append(np.array([x, y])[:, :: 1 if (area > 0) == depth % 2 else -1])
    return turned


@dataclass
class Page:
    """Each method makes artists and returns them; `add` puts them on the page in order."""

    size: tuple[float, float]
    theme: Theme
    dpi: float = 72
    transparent: bool = False
    embeds: bool = False  # its fonts, as a PDF does

    def __post_init__(self) -> None:
        size, theme, dpi = self.size, self.theme, self.dpi
        self.sheet = Sheet((size[0] / 72, size[1] / 72), dpi, facecolor=theme["paper"])
        flip = Affine2D().scale(1 / size[0], -1 / size[1]).translate(0, 1)
        self.points = flip + self.sheet.transFigure

    def add(self, artists: Sequence[Artist]) -> None:
        for artist in artists:
            artist.set_zorder(1)
            self.sheet.add_artist(artist)

    def patch(self, path: Path, fill: Any = "none", edge: Any = "none", **style: Any) -> Artist:
        return PathPatch(path, facecolor=fill, edgecolor=edge, transform=self.points, **style)

    def text(self, text: str, x: float, y: float, size: float, colour: str, **style: Any) -> Text:
        """Plain text, by the middle of its line, unless `parse_math` is set."""
        upright, style = not style.get("rotation"), {"ha": "center", "parse_math": False, **style}
        return Text(
            x + (0 if upright else 0.35 * size),
            y + (0.35 * size if upright else 0),
            text,
            **style,
            color=self.theme[colour],
            fontsize=size,
            fontfamily=fonts.families(text, style.get("weight", "normal"), embedded=self.embeds),
            va="baseline",
            rotation_mode="anchor",
            transform=self.points,
        )

    def figure(self, figure: Figure, frame: Frame) -> list[Artist]:
        marks = self.marks([*figure.backdrop, *figure.marks], frame)
        return [*marks, *self.axes(figure, frame), *self.labels(figure, frame)]

    def axes(self, figure: Figure, frame: Frame) -> list[Artist]:
        left, bottom, em = frame.box.lo[0], frame.box.hi[1], frame.em
        lines = [frame.on_page(path) for path in figure.border().paths]
        texts, size = [], TICK_SIZE * em
        for value, text in frame.x_ticks:
            x = float(frame.to_page(value, 0)[0])
            lines.append(np.array([[x, x], [bottom, bottom + TICK * em]]))
            texts.append(self.text(text, x, bottom + em, size, "muted"))
        for value, text in frame.y_ticks:
            y = float(frame.to_page(0, value)[1])
            lines.append(np.array([[left - TICK * em, left], [y, y]]))
            texts.append(self.text(text, left - 0.55 * em, y, size, "muted", ha="right"))
        for c in frame.captions:
            angle = 0 if c.upright else 90
            texts.append(self.text(c.text, c.x, c.y, c.size * em, c.colour, rotation=angle))
        rule = self.patch(_path(lines, closed=False), edge=self.theme["axis"], linewidth=0.055 * em)
        return [rule, *texts]

    def labels(self, figure: Figure, frame: Frame) -> list[Artist]:
        leaders, rows = printed_labels(figure, frame)
        artists = self.marks(leaders, frame)
        for label, centre in rows:
            artists += self.label(label.role, label.text, centre, label.size * frame.em)
        return artists

    def label(self, role: str, text: str, at: Sequence[float], size: float) -> list[Artist]:
        parts = text.split("$")
        # mathtext would raise and shrink a prime whose glyph is raised and small already.
        primed = (tex(part).replace("'_", r"'\!\!_") for part in parts[1::2])
        parts[1::2] = (part.replace("'", r"\hspace{0.1}′") for part in primed)
        source = "$".join(parts)
        # The halo is outlines, so the text proper stays text.
        halo = [Stroke(linewidth=0.22 * size, foreground=self.theme["paper"], alpha=0.75)]
        return [
            self.text(source, at[0], at[1], size, "paper", parse_math=True, path_effects=halo),
            self.text(source, at[0], at[1], size, STYLES[role].stroke, parse_math=True),
        ]

    def marks(self, marks: Sequence[Mark], frame: Frame) -> list[Artist]:
        clip = TransformedBbox(Bbox([frame.box.lo, frame.box.hi]), self.points)
        artists = []
        for mark in marks:
            for artist in self._mark(mark, frame, clip):
                if not isinstance(mark, Dots | Samples):
                    artist.set_clip_box(clip)
                artists.append(artist)
        return artists

    def _mark(self, mark: Mark, frame: Frame, window: TransformedBbox) -> Iterator[Artist]:
        def on_page(paths: Sequence[Floats]) -> list[Floats]:
            return [frame.trace(path) for path in paths]

        if isinstance(mark, Heat):
            below = 0.0
            for shade, rings in bands(mark, frame.view, 20):
                # Stacked faint fills drift in hue, so they serve only where there is no paper.
                faint = self.theme["density"], (shade - below) / (1 - below)
                fill = faint if self.transparent else self.theme.tint("density", shade)
                rings = [simplified(ring, frame, 0.04) for ring in rings]
                yield self.patch(_path(on_page(rings), closed=True), fill, linewidth=0)
                below = shade
        elif isinstance(mark, Samples):
            both = split_samples(mark, frame.view)
            if sum(dots.points.shape[1] for dots in both) > MOST_MARKERS:
                yield crowd(both, frame, self.theme, self.dpi, window)
            else:
                for dots in both:
                    yield from self._mark(dots, frame, window)
        elif isinstance(mark, Dots):
            seen = mark.points.compress(frame.view.contains(mark.points), axis=1)
            if seen.shape[1] > MOST_MARKERS:
                yield crowd([Dots(mark.role, seen)], frame, self.theme, self.dpi, window)
            elif seen.size:
                yield self._dots(mark, frame)
        elif isinstance(mark, Line):
            if mark.paths:
                yield from self._stroked(on_page(mark.paths), STYLES[mark.role], frame.em, False)
        elif mark.rings:
            yield from self._region(mark, on_page(mark.rings), frame.em)

    def _region(self, region: Region, rings: list[Floats], em: float) -> Iterator[Artist]:
        style = STYLES[region.role]
        if style.fill:
            path, colour = _path(_even_odd(rings), closed=True), self.theme[style.fill]
            yield self.patch(path, (colour, style.opacity), linewidth=0)
            if style.hatch:  # on its own patch, or it nearly vanishes in SVG
                hatch = "////" if style.hatch > 0 else "\\\\\\\\"
                width = HATCH_WIDTH * em * PRINT_WEIGHT
                yield self.patch(path, edge=colour, linewidth=0, hatch=hatch, hatch_linewidth=width)
        if style.width:
            yield from self._stroked(rings, style, em, True)

    def _stroked(
        self, paths: list[Floats], style: Style, em: float, closed: bool
    ) -> Iterator[Artist]:
        opacity = 1 if style.fill else style.opacity
        # Faint strokes are separate, so that they add up where they agree.
        for group in [[path] for path in paths] if opacity < 1 else [paths]:
            yield self.patch(
                _path(group, closed=closed),
                edge=(self.theme[style.stroke], opacity),
                linewidth=style.width * em * PRINT_WEIGHT,
                linestyle=(0, style.dash) if style.dash else "solid",
                joinstyle="miter" if closed else "round",
            )

    def _dots(self, dots: Dots, frame: Frame) -> Artist:
        style, seen = STYLES[dots.role], frame.view.contains(dots.points)
        scales = np.asarray(dots.scale)
        scales = (scales[seen] if scales.ndim else scales[None]) * marker_size(frame)
        if style.marker == "o":
            shape = Path.circle(radius=0.5)
        else:
            strokes = [np.array(stroke).T for stroke in MARKERS[style.marker]]
            shape = _path(strokes, closed=strokes[0].shape[1] > 2)
        markers = PathCollection(
            [shape],
            (scales * style.size) ** 2,
            offsets=frame.on_page(dots.points[:, seen]).T,
            offset_transform=self.points,
            facecolors=[(self.theme[style.fill], style.opacity)] if style.fill else "none",
            edgecolors=self.theme[style.stroke] if style.width else "none",
            linewidths=style.width * float(scales.max()),
        )
        markers.set_transform(Affine2D())
        return markers
