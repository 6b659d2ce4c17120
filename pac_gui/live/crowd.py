"""The sample layer, whose cost for a frame does not grow with the samples already drawn.

A few samples are sprites. A crowd is drawn once as positives and once as negatives, and a frame
shows the first picture inside the target and the second outside it.
"""

from collections.abc import Hashable

import numpy as np
from PySide6.QtGui import QImage, QPainter, QPixmap, QRegion

from pac_model.shapes import Box

from ..figures import stamps
from ..figures.marks import Samples, marker_scale
from ..figures.stages.stage import CROWD
from .painting import Brushes, as_image, polygon, rectangle

STRETCH = 1 << 16


class Crowd:
    def __init__(self) -> None:
        self._key: Hashable = None
        self._reset()

    def _reset(self) -> None:
        self._read = self._visible = self._stamped = self._arm = 0
        self._indices = np.empty(0, dtype=np.int64)  # of the visible samples, while they are few
        #: The crowd by the role of its marker, or under "" where labels do not follow a shape.
        self._pictures: dict[str, stamps.Pixels] = {}
        self._ground, self._inside = QPixmap(), QRegion()
        self._ground_key: Hashable = None

    def _is_crowd(self, samples: Samples, brushes: Brushes) -> bool:
        """Also reads the samples that are new."""
        key = samples.key, brushes.frame, brushes.theme, brushes.ratio
        if key != self._key or len(samples.x) < self._read:
            self._key = key
            self._reset()
        self._count_new(samples, brushes.frame.view)
        return self._visible > CROWD

    def draw(self, samples: Samples, brushes: Brushes) -> None:
        """Draw the samples as sprites, unless they are a crowd and so part of the ground."""
        if self._is_crowd(samples, brushes):
            return
        page = brushes.frame.to_page(samples.x[self._indices], samples.y[self._indices])
        labels, scale = samples.labels[self._indices], samples.scale or marker_scale(self._visible)
        brushes.markers("negative", page.compress(~labels, axis=1), scale)
        brushes.markers("positive", page.compress(labels, axis=1), scale)

    def ground(self, samples: Samples, brushes: Brushes, backdrop: QPixmap) -> QPixmap:
        """The backdrop with any crowd on it. A drag redraws only the slivers that change sides."""
        if not self._is_crowd(samples, brushes):
            return backdrop
        self._stamp_new(samples, brushes)
        frame, key, inside = brushes.frame, (backdrop.cacheKey(), self._stamped), QRegion()
        for ring in samples.positive_in or ():
            inside ^= QRegion(polygon(frame.trace(ring)).toPolygon())
        changed = inside ^ self._inside
        if key != self._ground_key:
            self._ground, changed = backdrop.copy(), QRegion(rectangle(frame.box).toAlignedRect())
        self._ground_key, self._inside = key, inside
        with QPainter(self._ground) as painter:
            for role, pixels in self._pictures.items():
                image = as_image(pixels, QImage.Format.Format_ARGB32_Premultiplied)
                image.setDevicePixelRatio(brushes.ratio)
                painter.setClipRegion(changed & inside if role == "positive" else changed - inside)
                painter.drawPixmap(0, 0, backdrop)
                painter.drawImage(round(frame.box.lo[0]), round(frame.box.lo[1]), image)
        return self._ground

    def _count_new(self, samples: Samples, view: Box) -> None:
        for start in range(self._read, len(samples.x), STRETCH):
            some = slice(start, start + STRETCH)
            seen = view.contains(np.array([samples.x[some], samples.y[some]]))
            self._visible += int(np.count_nonzero(seen))
            if self._visible <= CROWD:
                self._indices = np.append(self._indices, start + np.flatnonzero(seen))
        self._read = len(samples.x)

    def _stamp_new(self, samples: Samples, brushes: Brushes) -> None:
        frame, ratio = brushes.frame, brushes.ratio
        width, height = (int(side * ratio) + 1 for side in frame.box.size)
        arm = stamps.arm_length(self._visible, width * height)
        if not self._pictures or arm != self._arm:
            roles = ("negative", "positive") if samples.positive_in is not None else ("",)
            self._pictures = {role: np.zeros((height, width), dtype=np.uint32) for role in roles}
            self._arm, self._stamped = arm, 0
        for start in range(self._stamped, len(samples.x), STRETCH):
            some = slice(start, start + STRETCH)
            points = np.array([samples.x[some], samples.y[some]])
            seen = frame.view.contains(points)
            page = frame.on_page(points.compress(seen, axis=1)) - frame.box.array[0]
            pixels, labels = (page * ratio).astype(np.int64), samples.labels[some].compress(seen)
            for role, label in (("negative", False), ("positive", True)):
                x, y = (
                    pixels
                    if samples.positive_in is not None
                    else pixels.compress(labels == label, axis=1)
                )
                picture = self._pictures[role if samples.positive_in is not None else ""]
                stamps.stamp(picture, x, y, arm, role, brushes.theme)
        self._stamped = len(samples.x)
