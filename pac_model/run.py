"""One run: a pure function of the scene."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from . import sample
from .box import Box, Flags, Floats, Ints, frozen, stack
from .error import errors, fails, split_errors
from .guarantee import guarantee
from .scene import Scene
from .staircase import Staircase
from .strips import strips

TEST_POINTS = 1000
LONGEST_STRETCH = 1 << 16  # small enough to stay in the processor's cache


class Run:
    """The samples, hypothesis and error of a scene.

    `earlier` changes no result. If it is the same run at a smaller m, only new samples are read.
    """

    def __init__(self, scene: Scene, earlier: Run | None = None) -> None:
        self.scene = scene
        self.strips = strips(scene.game, scene.mixture, scene.target, scene.epsilon)
        #: Shape (dims, size), in order of arrival. Other runs use this array, so it is read-only.
        self.shared_points = sample.points(scene)
        self.size: int = self.shared_points.shape[1]
        if earlier and not self._extends(earlier):
            earlier = None
        self._tally(earlier)
        game = scene.game
        if game.by_extremes(scene.learner):
            self.hypothesis = self._by_extremes(scene.learner)
        else:
            self.hypothesis = self.fit(scene.learner)
        self.mistakes: int = self._count_mistakes(earlier)
        split = split_errors(scene, self._boxes)[:, 0]
        self.false_negative, self.false_positive = float(split[0]), float(split[1])
        self.error = self.false_negative + self.false_positive
        self.failed = bool(fails(self.error, scene.epsilon))

    def _extends(self, earlier: Run) -> bool:
        new, old = self.scene, earlier.scene
        same = (new.experiment, new.run, new.epsilon) == (old.experiment, old.run, old.epsilon)
        return same and new.m >= old.m

    def _count_mistakes(self, earlier: Run | None) -> int:
        scene = self.scene
        if scene.learner == "tightest" and not (scene.noisy or scene.hole):
            return 0  # it holds every positive, and lies in a target that holds no negative
        unchanged = earlier if earlier and earlier.hypothesis == self.hypothesis else None
        known = unchanged.size if unchanged else 0
        wrong = self.predict(self.shared_points[:, known:]) != self.shared_labels[known:]
        return int(np.count_nonzero(wrong)) + (unchanged.mistakes if unchanged else 0)

    def _tally(self, earlier: Run | None) -> None:
        """Label the samples, count strip hits, and note each sample that sets a new extreme."""
        game = self.scene.game
        start = earlier.size if earlier else 0
        self.positives: int = earlier.positives if earlier else 0
        self.hits: list[int] = list(earlier.hits) if earlier else [0] * len(self.strips)
        #: The extremes (sides, n) after `counts` samples: first with none, then at each change.
        self.extremes: Floats = (
            earlier.extremes if earlier else np.full((len(game.sides), 1), np.inf)
        )
        self.counts: Ints = earlier.counts if earlier else np.zeros(1, dtype=np.int64)
        # Longer runs share this buffer, since they write the same labels to it.
        self._labels: Flags = earlier._labels if earlier else np.empty(0, dtype=bool)
        if len(self._labels) < self.size:
            self._labels = np.append(self._labels[:start], np.empty(2 * self.size, dtype=bool))
        while start < self.size:
            end = min(self.size, start + min(max(2048, 16 * start), LONGEST_STRETCH))
            points = self.shared_points[:, start:end]
            labels = self._labels[start:end] = sample.observed(
                self.scene, self.shared_points, start, end
            )
            self.positives += int(np.count_nonzero(labels))
            records = np.zeros(end - start, dtype=bool)
            for index, strip in enumerate(self.strips):
                side = strip.side
                own = labels if side.label else ~labels
                records |= own & side.within(points, self.extremes[index, -1], closed=False)
                if strip.box and strip.edge is not None:
                    if self.scene.noisy:
                        inside = strip.box.contains(points)
                    else:  # the label already says that the sample is on this side of the target
                        inside = side.within(points, side.sign * strip.edge, closed=True)
                    self.hits[index] += int(np.count_nonzero(own & inside))
            if records.any():
                self._note(start, np.flatnonzero(records))
            start = end
        self.shared_labels = frozen(self._labels[: self.size])
        self.extremes, self.counts = frozen(self.extremes), frozen(self.counts)

    def _note(self, start: int, offsets: Ints) -> None:
        at = start + offsets
        depths = self.scene.game.depths(self.shared_points[:, at], self._labels[at])
        running = np.minimum.accumulate(np.hstack([self.extremes[:, -1:], depths]), axis=1)
        changed = (running[:, 1:] != running[:, :-1]).any(axis=0)
        self.extremes = np.hstack([self.extremes, running[:, 1:][:, changed]])
        self.counts = np.append(self.counts, at[changed] + 1)

    @cached_property
    def points(self) -> Floats:
        """The caller's own copy of the samples."""
        return self.shared_points.copy()

    @cached_property
    def labels(self) -> Flags:
        return self.shared_labels.copy()

    @property
    def _boxes(self) -> Floats:
        return stack([self.hypothesis], self.scene.game.dims)

    def _by_extremes(self, learner: str) -> Box | None:
        scene = self.scene
        return Box.first(scene.game.from_extremes(self.extremes[:, -1:], learner, scene.domain))

    @property
    def tightest(self) -> Box | None:
        return self._by_extremes("tightest")

    def fit(self, learner: str, size: int | None = None) -> Box | None:
        """What a learner makes of the first `size` samples, or of all."""
        scene = self.scene
        return scene.game.fit(
            self.shared_points[:, :size], self.shared_labels[:size], learner, scene.domain
        )

    def predict(self, points: Floats) -> Flags:
        if self.hypothesis is None:
            return np.zeros(points.shape[1], dtype=bool)
        return self.hypothesis.contains(points)

    @cached_property
    def target_mass(self) -> float:
        density, hole = self.scene.mixture, self.scene.hole
        return max(density.mass(self.scene.target) - (density.mass(hole) if hole else 0.0), 0.0)

    @cached_property
    def training_error(self) -> float:
        """The error under the density that the samples came from."""
        return float(split_errors(self.scene, self._boxes, self.scene.mixture).sum())

    @cached_property
    def staircase(self) -> Staircase | None:
        """All consistent rectangles, if there are any besides the empty one."""
        inner = self.tightest if self.scene.game.dims == 2 else None
        negatives = self.shared_points.compress(~self.shared_labels, axis=1)
        return Staircase.around(inner, negatives, self.scene.domain) if inner else None

    @property
    def strips_hit(self) -> tuple[int, int]:
        """How many strips hold a sample, and how many there are."""
        return sum(map(bool, self.hits)), sum(strip.box is not None for strip in self.strips)

    @cached_property
    def test(self) -> tuple[Floats, Flags]:
        """Fresh points, and which of them the hypothesis gets wrong."""
        points = sample.fresh_points(self.scene, TEST_POINTS)
        return points, self.predict(points) != sample.truth(self.scene, points)

    @cached_property
    def history(self) -> tuple[Ints, Floats]:
        """The error against m: at each change, or at checkpoints for a learner that costs more."""
        scene, placed = self.scene, len(self.scene.placed)
        if scene.game.by_extremes(scene.learner):
            first = int(np.searchsorted(self.counts, placed, side="right")) - 1
            ms = np.maximum(self.counts[first:] - placed, 0)
            boxes = scene.game.from_extremes(self.extremes[:, first:], scene.learner, scene.domain)
        else:
            ms = np.unique(np.rint(np.append(0, 1.45 ** np.arange(38))).astype(np.int64))
            ms = ms[ms < min(scene.m, 20_000)]
            boxes = stack([self.fit(scene.learner, placed + int(m)) for m in ms], scene.game.dims)
        return np.append(ms, scene.m), np.append(errors(scene, boxes), self.error)

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab run --json`."""
        scene, promise = self.scene, guarantee(self.scene)
        return {
            "m": scene.m,
            "positives": self.positives,
            "mistakes": self.mistakes,
            "target_mass": self.target_mass,
            "error": self.error,
            "training_error": self.training_error,
            "false_negative": self.false_negative,
            "false_positive": self.false_positive,
            "failed": self.failed,
            "hypothesis": scene.game.describe(self.hypothesis) if self.hypothesis else None,
            "sample_size": promise.sample_size,
            "guarantee": promise.reason,
            "strips": [
                {"side": strip.side.name, "edge": strip.edge, "mass": strip.mass, "hits": hits}
                for strip, hits in zip(self.strips, self.hits, strict=True)
            ],
        }
