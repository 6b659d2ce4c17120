"""One run: a pure function of the scene."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from .arrays import Flags, Floats, Ints
from .concepts import write
from .concepts.learner import Hypotheses, Learner, OwnLearner, some_of
from .error import ESTIMATED_FROM, errors, fails, is_estimate, risks, split_errors
from .fitting import fit_all
from .guarantee import gap_bound, guarantee
from .limits import MAX_COUNT
from .many_runs import Scored, one_interval
from .ragged import Samples
from .sampling import sample
from .sampling.tally import Tally
from .scene import Scene
from .shapes import Shape
from .shapes.predictor import Predictor
from .work import finish

TEST_POINTS = 1000
CHECKPOINTS = sorted({0, *(round(1.45**n) for n in range(27))})
FEW_CHECKPOINTS = [0, *(round(2.6**n) for n in range(11))]


class Run:
    """The samples, hypothesis and error of a scene, by its own learner or by yours.

    `earlier` changes no result. If it is the same run at a smaller m, only new samples are read.
    Nor does `charted`, which finds the `history` along with the hypothesis, for less than apart.
    With it, a learner that fits runs together also fits the first so many runs, as the `draft`.
    """

    #: Where the fit is made in another process: whether it has come, and whether it is out of date.
    known, stale = True, False
    draft: Scored | None = None

    def __init__(
        self,
        scene: Scene,
        earlier: Run | None = None,
        learner: OwnLearner | None = None,
        *,
        charted: bool = False,
        drafted: int = 0,
    ) -> None:
        self.scene, self.learner = scene, scene.learner_for(learner)
        self.strips = scene.strips
        earlier = earlier if earlier and self._extends(earlier) else None
        self.tally: Tally = Tally(scene, self.strips, earlier.tally if earlier else None)
        self.size, self.positives = len(self.tally.labels), self.tally.positives
        self.hits = list(self.tally.hits)
        if charted and not self.learner.fit_if_able:
            self.hypothesis, errs = self._chart(drafted)
        else:
            self.hypothesis = self._fit(self.learner)
            errs = split_errors(scene, [self.hypothesis])
        self.mistakes: int = self._count_mistakes(earlier)
        self.false_negative, self.false_positive = errs[:, -1].tolist()
        self.error: float = self.false_negative + self.false_positive
        self.failed = bool(fails(self.error, scene.epsilon))
        self.exact = not is_estimate(scene, self.hypothesis)

    def _chart(self, drafted: int) -> tuple[Shape | None, Floats]:
        """Sets the history and any draft. Gives the hypothesis, and split errors up to its own."""
        ms, found = self._fits_so_far(self.scene.m, drafted=drafted)
        split, own = split_errors(self.scene, found), len(ms)
        errs = split[0] + split[1]
        self.history = ms, errs[:own]
        if len(errs) > own:
            self.draft = errs[own:], some_of(found, slice(own, None))
        (last,) = self.scene.hypothesis_class.shapes(some_of(found, slice(own - 1, own)))
        return last, split[:, :own]

    @property
    def error_interval(self) -> tuple[float, float]:
        """95%, for an estimate. Both ends are the error itself if that is exact."""
        wrong = round(self.error * ESTIMATED_FROM)
        return (self.error, self.error) if self.exact else one_interval(wrong, ESTIMATED_FROM)

    @property
    def risk(self) -> float:
        """The chance that the hypothesis disagrees with a fresh label, which may be flipped."""
        return float(risks(self.scene, np.array([self.false_negative, self.false_positive])))

    @property
    def empirical_risk(self) -> float | None:
        return self.mistakes / self.size if self.size else None

    def _extends(self, earlier: Run) -> bool:
        new, old = self.scene, earlier.scene
        same = (new.experiment, new.run, new.epsilon) == (old.experiment, old.run, old.epsilon)
        return same and new.m >= old.m

    @property
    def within_target(self) -> bool:
        """Whether the hypothesis is sure to lie in the target."""
        return self.learner.grows and not (self.scene.noisy or self.scene.misfit)

    def _count_mistakes(self, earlier: Run | None) -> int:
        if self.within_target:
            return 0  # it holds every positive, and lies in a target that holds no negative
        unchanged = earlier if earlier and earlier.hypothesis == self.hypothesis else None
        known = unchanged.size if unchanged else 0
        wrong = self.predict(self.tally.points[:, known:]) != self.tally.labels[known:]
        return int(np.count_nonzero(wrong)) + (unchanged.mistakes if unchanged else 0)

    def _fit(self, learner: Learner) -> Shape | None:
        tally, domain = self.tally, self.scene.domain
        if learner.from_extremes:
            found = learner.from_extremes(tally.extremes[:, -1:], domain)
            return self.scene.hypothesis_class.shapes(found)[0]
        return learner.fit(tally.points, tally.labels, domain)

    def fit(self, learner: str) -> Shape | None:
        """What another of the class's learners makes of these samples."""
        return self._fit(self.scene.hypothesis_class.learner(learner))

    @cached_property
    def points(self) -> Floats:
        """The caller's own copy of the samples, of shape (dims, size)."""
        return self.tally.points.copy()

    @cached_property
    def labels(self) -> Flags:
        return self.tally.labels.copy()

    def predict(self, points: Floats) -> Flags:
        if self.hypothesis is None:
            return np.zeros(points.shape[1], dtype=bool)
        return self.hypothesis.contains(points)

    @cached_property
    def target_mass(self) -> float:
        return self.scene.mixture.mass(self.scene.truth)

    @cached_property
    def training_error(self) -> float:
        """The true error under the density that the samples came from."""
        return float(split_errors(self.scene, [self.hypothesis], self.scene.mixture).sum())

    @property
    def strips_hit(self) -> tuple[int, int]:
        """How many strips hold a sample, and how many there are."""
        return sum(map(bool, self.hits)), sum(strip.region is not None for strip in self.strips)

    @cached_property
    def test(self) -> tuple[Floats, Flags]:
        """Fresh points, and which of them the hypothesis gets wrong."""
        points = sample.fresh_points(self.scene, TEST_POINTS)
        return points, self.predict(points) != self.scene.truth.contains(points)

    def _fits_so_far(self, *last: int, drafted: int = 0) -> tuple[Ints, Hypotheses]:
        """At each change, or at checkpoints for a learner that costs more; then at any `last` m."""
        scene, tally, placed = self.scene, self.tally, len(self.scene.placed)
        if self.learner.from_extremes:
            first = int(tally.counts.searchsorted(placed, "right")) - 1
            at = [*range(first, len(tally.counts)), *(-1 for _ in last)]
            ms = [*(max(count - placed, 0) for count in tally.counts[first:].tolist()), *last]
            return np.array(ms), self.learner.from_extremes(tally.extremes[:, at], scene.domain)
        checkpoints = CHECKPOINTS if self.learner.most == MAX_COUNT else FEW_CHECKPOINTS
        ms = [*(m for m in checkpoints if m < scene.m), *last]
        given = tally.points[:, None], tally.labels[None], [placed + m for m in ms]
        if drafted and self.learner.fit_together:
            others = finish(sample.whole_runs(scene, range(drafted), scene.m))
            samples = Samples.first(*given).then(Samples.first(*others, [self.size]))
            return np.array(ms), self.learner.fit_together(samples, scene.domain)
        found = finish(fit_all(scene, self.learner.charted, *given)) if ms else []
        return np.array(ms, dtype=np.int64), found

    @cached_property
    def history(self) -> tuple[Ints, Floats]:
        """The error against m."""
        ms, found = self._fits_so_far()
        return np.append(ms, self.scene.m), np.append(errors(self.scene, found), self.error)

    def summary(self) -> dict[str, Any]:
        """The fields of `pac-lab run --json`."""
        scene, promise = self.scene, guarantee(self.scene, self.learner)
        own = scene.own or self.learner is not scene.chosen_learner
        sketched = isinstance(self.hypothesis, Predictor)
        wrong = "error", "training_error", "false_negative", "false_positive", "failed"
        return {
            "m": scene.m,
            **{key: getattr(self, key) for key in ("positives", "mistakes", "target_mass", *wrong)},
            "risk": self.risk,
            "empirical_risk": self.empirical_risk,
            "gap_bound": gap_bound(scene, self.learner),
            "exact": self.exact,
            **({} if self.exact else {"error_interval": list(self.error_interval)}),
            "hypothesis": write(self.hypothesis) if self.hypothesis and not sketched else None,
            "vc_dimension": None if own else scene.hypothesis_class.vc_dimension,
            "sample_size": promise.sample_size,
            "guarantee": promise.reason,
            "strips": [
                {"side": strip.side.name, "edge": strip.edge, "mass": strip.mass, "hits": hits}
                for strip, hits in zip(self.strips, self.hits, strict=True)
            ],
        }
