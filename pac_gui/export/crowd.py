"""More markers than a vector file should hold, as one image of bounded size."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Affine2D, BboxBase
from numpy.typing import NDArray

from ..figures import stamps
from ..figures.layout import Frame
from ..figures.marks import Dots
from ..figures.theme import Theme

LONGEST_SIDE, BAND = 2000, 256  # pixels


class Picture(Artist):
    """matplotlib's own images are resampled in floats at the page's size, which takes gigabytes."""

    def __init__(self, rgba: NDArray[np.uint8], window: BboxBase) -> None:
        super().__init__()
        self._rgba, self._window = rgba, window

    def draw(self, renderer: RendererBase) -> None:
        rgba, (left, bottom, width, height) = self._rgba[::-1], self._window.bounds
        style = renderer.new_gc()
        if renderer.option_scale_image():
            renderer.draw_image(style, left, bottom, rgba, Affine2D().scale(width, height))
        else:
            rows, columns = (
                ((np.arange(round(wanted)) + 0.5) * own / round(wanted)).astype(int)
                for wanted, own in zip((height, width), rgba.shape, strict=False)
            )
            for start in range(0, len(rows), BAND):
                band = rgba[rows[start : start + BAND]].take(columns, axis=1)
                renderer.draw_image(style, round(left), round(bottom) + start, band)
        style.restore()


def crowd(groups: list[Dots], frame: Frame, theme: Theme, dpi: float, window: BboxBase) -> Artist:
    scale = min(dpi / 72, LONGEST_SIDE / max(frame.box.size))
    width, height = (max(round(side * scale), 1) for side in frame.box.size)
    pixels = np.zeros((height, width), dtype=np.uint32)
    arm = stamps.arm_length(sum(dots.points.shape[1] for dots in groups), pixels.size)
    for dots in groups:
        x, y = ((frame.on_page(dots.points) - frame.box.array[0]) * scale).astype(np.int64)
        x, y = np.clip(x, 0, width - 1), np.clip(y, 0, height - 1)
        stamps.stamp(pixels, x, y, arm, dots.role, theme)
    rgba = pixels.view(np.uint8).reshape(height, width, 4)[:, :, [2, 1, 0, 3]]
    rgba[:, :, :3] = rgba[:, :, :3].astype(np.uint16) * 255 // np.maximum(rgba[:, :, 3:], 1)
    return Picture(rgba, window)
