"""A learner: its fit, any quick way through many runs, and what is proved of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Flags, Floats
from ..limits import MAX_COUNT, MAX_SEARCHED
from ..ragged import Samples
from ..shapes import Box, Shape
from ..shapes.convex import Many
from ..theory.bounds import Failure
from ..theory.powers import Chances

if TYPE_CHECKING:
    from ..densities import Mixture


#: Shapes; or an array of them as boxes, (2, dims, n) or (2, dims, n, pieces); or as other arrays.
Hypotheses = Sequence[Shape | None] | Floats | Many


def some_of(found: Hypotheses, some: slice) -> Hypotheses:
    """They share no memory with the rest."""
    return found[:, :, some].copy() if isinstance(found, np.ndarray) else found[some]


class Problem(NamedTuple):
    """What a chance of failure depends on. `visible` is ε, thinned by hidden positives."""

    density: Mixture
    target: Any
    epsilon: float
    visible: float


class Cover(NamedTuple):
    """What the strip proof gives for a learner that it covers."""

    worst_case: Failure
    #: Parts that add up to the exact chance, each quick to work out; None if it is not known.
    exact: Callable[[Problem], Sequence[Chances] | None]
    with_hidden_positives: bool = False


@dataclass(frozen=True, eq=False)
class Learner:
    """Only `name` and `fit` are needed. `fit` takes points (dims, m), labels and the domain."""

    name: str
    fit: Callable[[Floats, Flags, Box], Shape | None]
    #: The hypotheses of n runs, from the least depth on each side (sides, n) and the domain.
    from_extremes: Callable[[Floats, Box], Hypotheses] | None = None
    #: The hypotheses of several runs in one call.
    fit_together: Callable[[Samples, Box], Hypotheses] | None = None
    cover: Cover | None = None
    #: Whether it only grows towards the target, as long as no negative is labelled positive.
    grows: bool = False
    #: The true labels of which a single flip can mislead it for good.
    lasting_flips: tuple[bool, ...] = (False,)

    #: Whether it makes the fewest mistakes on the sample, whatever the labels.
    minimises: bool = False
    #: Whether, on the line, it needs only the samples between which the label changes.
    skips_stretches: bool = False
    #: For a class that comes in sizes, the fits at several of them for the price of one.
    fit_each_k: Callable[[Sequence[int], Samples, Box], Sequence[Hypotheses]] | None = None
    #: The most samples that it takes.
    most: int = MAX_COUNT
    #: The most that it fits within a frame: if some hypothesis fits them all, and if none may.
    quick_up_to: tuple[int, int] = (MAX_COUNT, MAX_COUNT)
    #: For charts against m, which start from samples that a user's learner may refuse.
    fit_if_able: Callable[[Floats, Flags, Box], Shape | None] | None = None

    @property
    def charted(self) -> Learner:
        return replace(self, fit=self.fit_if_able) if self.fit_if_able else self

    @property
    def batched(self) -> bool:
        """Whether it has a quick way through many runs."""
        return bool(self.from_extremes or self.fit_together) and self.most == MAX_COUNT


def together(
    name: str,
    fit_all: Callable[[Samples, Box], Any],
    from_boxes: Callable[[Floats], Shape | None] | None = None,
    **traits: Any,
) -> Learner:
    """A learner whose one run is the least case of its many."""

    def fit(points: Floats, labels: Flags, domain: Box) -> Shape | None:
        found = fit_all(Samples.of_one(points, labels), domain)
        return from_boxes(found[:, :, 0]) if from_boxes else found.shape(0)

    return Learner(name, fit, fit_together=fit_all, **traits)


#: The traits of the learners `erm`: those that sort the sample, and those that search it.
SORTING: dict[str, Any] = {"minimises": True, "quick_up_to": (30_000, 30_000)}
SEARCHING: dict[str, Any] = SORTING | {"most": MAX_SEARCHED, "quick_up_to": (MAX_SEARCHED, 250)}

#: A Learner, or a user's function of points, of shape (m, 2) or (m,), and their labels.
OwnLearner = Learner | Callable[[Floats, Flags], Any]
