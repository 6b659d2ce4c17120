"""A learner: its fit, any quick way through many runs, and what is proved of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ..arrays import Flags, Floats
from ..shapes import Box, Shape
from ..theory.bounds import Failure
from ..theory.powers import Chances

if TYPE_CHECKING:
    from ..densities import Mixture


class Problem(NamedTuple):
    """What a chance of failure depends on. `visible` is ε, thinned by hidden positives."""

    density: Mixture
    target: Any
    epsilon: float
    visible: float


class Cover(NamedTuple):
    """What the strip proof gives for a learner that it covers."""

    worst_case: Failure
    exact: Callable[[Problem], Chances | None]
    with_hidden_positives: bool = False


@dataclass(frozen=True, eq=False)
class Learner:
    """Only `name` and `fit` are needed. `fit` takes points (dims, m), labels and the domain."""

    name: str
    fit: Callable[[Floats, Flags, Box], Shape | None]
    #: Boxes (2, dims, n) from the least depth on each side (sides, n), and the domain.
    from_extremes: Callable[[Floats, Box], Floats] | None = None
    #: Boxes (2, dims, n, pieces) from the points (dims, n, m) and labels (n, m) of n runs.
    fit_together: Callable[[Floats, Flags, Box], Floats] | None = None
    cover: Cover | None = None
    #: Whether it only grows towards the target, as long as no negative is labelled positive.
    grows: bool = False
    #: The true labels of which a single flip can mislead it for good.
    lasting_flips: tuple[bool, ...] = (False,)

    @property
    def batched(self) -> bool:
        """Whether it has a quick way through many runs."""
        return bool(self.from_extremes or self.fit_together)


#: A Learner, or a user's function of points, of shape (m, 2) or (m,), and their labels.
OwnLearner = Learner | Callable[[Floats, Flags], Any]
