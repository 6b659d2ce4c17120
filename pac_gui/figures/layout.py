"""Where a figure's frame and ticks go at a given size, for every renderer alike.

Lengths are in the renderer's own unit, from the top left corner.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pac_model.arrays import Floats, Point
from pac_model.shapes import Box

from .marks import Axis, Figure
from .text import plain_width, power_of_ten, wrap

TICK, TICK_SIZE, TITLE_SIZE, LEADING = 0.3, 0.9, 1.1, 1.3
MARKERS_ACROSS, MARKERS_UP = 38, 24  # a frame has room for at least this many
Ticks = tuple[tuple[float, str], ...]
#: The x and the y of each corner of a path.
Corners = tuple[list[float], list[float]]
Size = tuple[float, float | None]


class Caption(NamedTuple):
    """A line of plain text around the frame, by its centre."""

    text: str
    x: float
    y: float
    size: float = 1.0
    upright: bool = True
    colour: str = "muted"


@dataclass(frozen=True)
class Frame:
    view: Box
    box: Box
    em: float
    page: tuple[float, float]
    x_ticks: Ticks
    y_ticks: Ticks
    captions: tuple[Caption, ...]

    def to_page(self, x: Floats | float, y: Floats | float) -> Floats:
        return np.array(self.point(x, y))

    def point(self, x: Any, y: Any) -> tuple[Any, Any]:
        (x0, y0), (across, up) = self.view.lo, self.scale
        return self.box.lo[0] + (x - x0) * across, self.box.hi[1] - (y - y0) * up

    def shows(self, point: Point) -> bool:
        (left, bottom), (right, top) = self.view.lo, self.view.hi
        return left <= point[0] <= right and bottom <= point[1] <= top

    def on_page(self, points: Floats) -> Floats:
        """`point`, for an array of shape (2, n)."""
        origin, factors, corner = self._mapping
        return np.asarray((points - origin) * factors + corner)

    @cached_property
    def _mapping(self) -> tuple[Floats, ...]:
        corner = self.box.lo[0], self.box.hi[1]
        return tuple(np.array([self.view.lo, (self.scale[0], -self.scale[1]), corner])[..., None])

    @cached_property
    def scale(self) -> Point:
        """Page lengths for each unit of x and of y."""
        return tuple(page / data for page, data in zip(self.box.size, self.view.size, strict=True))

    def to_data(self, x: float, y: float) -> tuple[float, float]:
        (across, down), (x0, y0) = self.box.shares((x, y)), self.view.lo
        return x0 + across * self.view.size[0], y0 + (1 - down) * self.view.size[1]

    def to_box(self, box: Box) -> Box:
        return Box.of(*self.to_page(*box.array[:, :, 0].T))

    @cached_property
    def marker_em(self) -> float:
        """Type for the back row is large beside its frame, and markers that large would collide."""
        across, up = self.box.size
        return min(self.em, across / MARKERS_ACROSS, up / MARKERS_UP)

    def shifted(self, by: Point) -> Frame:
        """The same frame, for a figure that lies this far into a larger page."""
        (dx, dy), (x0, y0), (x1, y1) = by, self.box.lo, self.box.hi
        captions = tuple(c._replace(x=c.x + dx, y=c.y + dy) for c in self.captions)
        return replace(self, box=Box((x0 + dx, y0 + dy), (x1 + dx, y1 + dy)), captions=captions)

    def trace(self, path: Floats) -> Floats:
        """A path on the page, safe to hand to a renderer."""
        return self.on_page(self.near(path))

    def corners(self, path: Corners) -> Corners:
        """`trace`, for lists."""
        (left, bottom), (right, top) = self.surround.lo, self.surround.hi
        (x0, y0), (across, up), x1, y1 = self.view.lo, self.scale, self.box.lo[0], self.box.hi[1]
        return (
            [x1 + ((left if x < left else min(x, right)) - x0) * across for x in path[0]],
            [y1 - ((bottom if y < bottom else min(y, top)) - y0) * up for y in path[1]],
        )

    def strokes(self, paths: Sequence[Floats], closed: Sequence[bool]) -> tuple[Floats, Floats]:
        """On the page, each corner of these paths and the next. An open path's last is its own."""
        starts, used = self.trace(np.concatenate(paths, axis=1)), 0
        ends = np.empty_like(starts)
        ends[:, :-1] = starts[:, 1:]
        for path, is_ring in zip(paths, closed, strict=True):
            first, used = used, used + path.shape[1]
            if used > first:
                ends[:, used - 1] = starts[:, first if is_ring else used - 1]
        return starts, ends

    def near(self, points: Floats) -> Floats:
        """Points pulled in to just outside the view, since renderers fail on huge coordinates."""
        lo, hi = self._limits
        return np.asarray(np.minimum(np.maximum(points, lo), hi))

    @cached_property
    def surround(self) -> Box:
        return Box.of(*((lo - (hi - lo) / 8, hi + (hi - lo) / 8) for lo, hi in self.view.ranges))

    @cached_property
    def _limits(self) -> tuple[Floats, ...]:
        return tuple(self.surround.array)


def ticks(lo: float, hi: float, most: float, axis: Axis) -> Ticks:
    if axis.hidden:
        return ()
    rough = (hi - lo) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    step = max(step, 1) if axis.whole or axis.log else step
    first, last = math.ceil(lo / step - 1e-6), math.floor(hi / step + 1e-6)
    values = [k * step for k in range(first, last + 1)]
    if axis.log:
        return tuple((v, power_of_ten(round(v)) if v else "1") for v in values)
    largest, decimals = max(abs(lo), abs(hi)), -math.floor(math.log10(step) + 1e-9)
    if 1e-4 <= largest < 1e9 or (1 < largest < 1e15 and step < largest / 1e4):
        form = f"{',' if largest >= 1e4 else ''}.{max(decimals, 0)}f"
    else:
        form = f".{math.floor(math.log10(largest)) + decimals + 1}g"
    return tuple((min(max(v, lo), hi), format(v, form).replace("-", "−")) for v in values)


def frame(figure: Figure, width: float, height: float | None, em: float) -> Frame:
    """With no height, the figure takes the one that suits it. No mark or layer moves the frame."""
    return _frame(figure.view, figure.x, figure.y, figure.title, figure.aspect, (width, height), em)


@lru_cache(maxsize=32)
def _frame(view: Box, x: Axis, y: Axis, title: str, aspect: float, size: Size, em: float) -> Frame:
    def widest(some: Ticks) -> float:
        return max((plain_width(text) for _, text in some), default=0) * TICK_SIZE

    (width, height), across = size, size[0] / em
    down = height / em if height else across * aspect + 2
    titles, x_lines = wrap(title, (across - 1) / TITLE_SIZE), wrap(x.label, across - 6)
    top = 0.8 + len(titles) * LEADING * TITLE_SIZE + (0.2 if titles else 0)
    bottom = 1.9 + len(x_lines) * LEADING
    y_ticks = ticks(*view.ranges[1], min((down - top - bottom) / 1.9, 7), y)
    y_lines = wrap(y.label, max(down - 5, 8))
    x_ticks = ticks(*view.ranges[0], 7, x)
    x_ticks = ticks(*view.ranges[0], min((across - 5) / (widest(x_ticks) + 1.2), 9), x)
    right = widest(x_ticks) / 2 + 0.4
    left = max(widest(y_ticks) + 1 + len(y_lines) * LEADING, right)

    inner_width = max(across - left - right, 1)
    inner_height = max(down - top - bottom, 1) if height else inner_width * aspect
    # No frame is taller than it is wide, and a square one stays square.
    room = inner_width, inner_height
    inner_height = min(room)
    inner_width = inner_height if aspect == 1 else inner_width
    x0, y0 = left + (room[0] - inner_width) / 2, top + (room[1] - inner_height) / 2
    middle_x, middle_y = x0 + inner_width / 2, y0 + inner_height / 2
    captions = []
    for n, line in enumerate(titles):
        half = plain_width(line) * TITLE_SIZE / 2
        at = min(middle_x, across - half - 0.3), y0 - top + 0.4 + (n + 0.5) * LEADING * TITLE_SIZE
        captions.append(Caption(line, *at, TITLE_SIZE, colour="ink"))
    for n, line in enumerate(x_lines):
        centre = min(middle_x, across - plain_width(line) / 2 - 0.3)
        captions.append(Caption(line, centre, y0 + inner_height + 1.7 + (n + 0.5) * LEADING))
    for n, line in enumerate(y_lines):
        centre = max(middle_y, plain_width(line) / 2 + 0.3)
        captions.append(Caption(line, x0 - left + 0.1 + (n + 0.5) * LEADING, centre, upright=False))
    box = Box((x0 * em, y0 * em), ((x0 + inner_width) * em, (y0 + inner_height) * em))
    page = width, height or (top + inner_height + bottom) * em
    scaled = tuple(c._replace(x=c.x * em, y=c.y * em) for c in captions)
    return Frame(view, box, em, page, x_ticks, y_ticks, scaled)
