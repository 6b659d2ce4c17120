"""The scene: one frozen value that holds all that decides a picture."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import limits
from .arrays import Floats, Point
from .concepts import CLASSES, concept_class
from .concepts.concept import ConceptClass
from .concepts.learner import Learner, OwnLearner
from .concepts.own import own_learner
from .densities import Mixture, Part, Points, Uniform, mixture
from .densities.presets import Presets, presets
from .limits import InputError, check_chance, check_count, choose, fold, label, whole
from .shapes import Box, Holed, Shape
from .theory.strips import Rooms, Strip, strips
from .toml_table import TomlTable
from .value import Value

DEFAULT_LAYERS = ("density", "samples", "target", "hypothesis", "strips", "error")
LAYERS = (*DEFAULT_LAYERS, "gaps", "extremes", "disagreement", "runs", "test", "chain", "rows")
#: The layers that are drawn from the target, and so give it away.
TARGET_LAYERS = frozenset({"strips", "error", "gaps", "runs", "test"})
#: A notebook may pass lists and NumPy's numbers. These take a field's name and what was given.
_PLAIN: dict[str, Callable[[str, Any], Any]] = {
    "concept": lambda _, name: concept_class(name).name,
    "k": lambda name, k: None if k is None else whole(name, k),
    "placed": lambda _, points: tuple(tuple(map(float, point)) for point in points),
    "layers": lambda _, names: frozenset(
        name if name in LAYERS else choose("layer", name, LAYERS) for name in names
    ),
    "labelling": lambda _, signs: "".join(signs.replace("−", "-").replace("–", "-").split()),
    **dict.fromkeys(("density", "test_density"), lambda _, parts: tuple(parts)),
    **dict.fromkeys(("m", "seed", "run"), whole),
    **dict.fromkeys(
        ("epsilon", "delta", "noise_positive", "noise_negative"), lambda _, v: float(v)
    ),
    **dict.fromkeys(("title", "x_label", "y_label"), label),
    **dict.fromkeys(("domain", "hole", "view"), lambda _, box: box and box.plain()),
    "hypotheses": lambda field, name: choose(field, name, CLASSES) if name else "",
}
_PLACES = frozenset({"concept", "hypotheses", "domain", "view", "placed"})


@dataclass(frozen=True)
class Scene(Value):
    """Every scene is valid: making a bad one raises InputError. Fields follow the scene file."""

    concept: str
    domain: Box
    target: Shape
    learner: str = ""  # the concept's default
    density: tuple[Part, ...] = ()  # uniform
    epsilon: float = 0.1
    delta: float = 0.05
    m: int = 0
    seed: int = 0
    run: int = 0
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    test_density: tuple[Part, ...] = ()
    hole: Box | None = None
    noise_positive: float = 0.0
    noise_negative: float = 0.0
    placed: tuple[Point, ...] = ()
    layers: frozenset[str] = frozenset(DEFAULT_LAYERS)
    view: Box | None = None
    k: int | None = None  # the size of the learner's class, if not the target's own
    hypotheses: str = ""  # the learner's class, if it is not the concept
    #: A + or a - for each placed point. With it, the stage shows whether H can label them so.
    labelling: str = ""
    #: A user's learner, which stands in for `learner`. No file holds it.
    own: OwnLearner | None = None

    def __post_init__(self) -> None:
        self._settle(_PLAIN)

    def _settle(self, given: Collection[str]) -> None:
        """Make the `given` fields plain, and check the whole."""
        for name, plain in _PLAIN.items():
            if name in given:
                object.__setattr__(self, name, plain(name, getattr(self, name)))
        object.__setattr__(self, "density", self.density or (Uniform(self.domain),))
        object.__setattr__(self, "hypotheses", self.hypotheses * (self.hypotheses != self.concept))
        self._check_numbers()
        if not _PLACES.isdisjoint(given):
            self._check_boxes()
        object.__setattr__(self, "target", self._own_target(self.target))
        object.__setattr__(self, "learner", self.hypothesis_class.learner(self.learner).name)
        self._check_hole()
        self._check_sizes()
        for name in ("mixture", "test_mixture"):
            try:
                getattr(self, name)
            except InputError as error:
                raise InputError(f"{name.replace('mixture', 'density')}: {error}") from None

    def _own_target(self, given: Any) -> Shape:
        """A caller may also give the keys of a scene file's target."""
        concept = concept_class(self.concept)
        if isinstance(given, dict):
            keys = {key: np.asarray(value).tolist() for key, value in given.items()}
            given = concept.read(TomlTable(keys, "target."), self.domain)
        return concept.as_target(given, self.domain)

    def _check_numbers(self) -> None:
        check_chance("epsilon", self.epsilon)
        check_chance("delta", self.delta)
        check_count("m", self.m)
        check_count("run", self.run)
        check_count("seed", self.seed, most=limits.MAX_SEED)
        check_count("the number of placed samples", len(self.placed), most=limits.MAX_PLACED)
        for side, chance in (("positive", self.noise_positive), ("negative", self.noise_negative)):
            if not 0 <= chance <= 1:
                raise InputError(f"noise.{side} must be from 0 to 1, not {chance:g}")

    def _check_boxes(self) -> None:
        for name, box in (("domain", self.domain), ("view", self.view)):
            for lo, hi in box.ranges if box else ():
                scale = max(abs(lo), abs(hi), 1 / limits.MAX_COORDINATE)
                if not (scale <= limits.MAX_COORDINATE and hi - lo >= limits.MIN_WIDTH * scale):
                    raise InputError(f"{name} must have a width, at least a billionth of its scale")
        concept = concept_class(self.concept)
        if self.hypotheses and concept_class(self.hypotheses).dims != concept.dims:
            allowed = ", ".join(
                name for name in CLASSES if concept_class(name).dims == concept.dims
            )
            raise InputError(f"hypotheses must be one of {allowed} for a {concept.noun}")
        inside = [("view", self.view), *(("placed", Box(point, point)) for point in self.placed)]
        for name, box in [("domain", self.domain), *inside]:
            if box and box.dims != concept.dims:
                raise InputError(f"{name} must have {concept.dims} ranges for a {concept.noun}")
            if box and not self.domain.covers(box):
                raise InputError(f"{name} must lie in the domain, {self.domain}")

    def _check_hole(self) -> None:
        if not self.hole:
            return
        if not (self.concept_class.holed and isinstance(self.target, Box)):
            raise InputError(f"a {self.concept_class.noun} cannot have a hole")
        if not (self.hole.dims == self.target.dims and self.target.covers(self.hole)):
            raise InputError(f"target.hole must lie in the target, {self.target}")

    def _check_sizes(self) -> None:
        if self.m > self.most_m:
            whose = f"the learner {self.learner} for a {self.hypothesis_class.noun}"
            raise InputError(f"m must be at most {self.most_m:,} with {whose}, not {self.m:,}")
        if self.labelling:
            check_count("the number of placed points", len(self.placed), most=limits.MAX_SHATTERED)
            if self.labelling.strip("+-") or len(self.labelling) != len(self.placed):
                raise InputError("labelling must have a + or a - for each point in placed")

    def replace(self, **changes: Any) -> Scene:
        """A copy with these fields changed. Other hypotheses bring their own learner and k."""
        if (
            fold(changes.get("hypotheses") or self.concept) != self.hypothesis_class.name
            and "hypotheses" in changes
        ):
            changes = {"learner": "", "k": None} | changes
        made = self._unchecked(changes)
        made._settle(changes)
        return made

    def showing(self, show: Iterable[str] = (), hide: Collection[str] = ()) -> Scene:
        """Hiding the target hides all that is drawn from it, except what is asked for by name."""
        kept = self.layers - TARGET_LAYERS if "target" in hide else self.layers
        return self.replace(layers=kept.union(show).difference(hide))

    def next_run(self, ahead: int = 1) -> int:
        return (self.run + ahead) % (limits.MAX_COUNT + 1)

    @cached_property
    def concept_class(self) -> ConceptClass:
        """C, which the target is from."""
        return (
            concept_class(self.concept).fitted(None, self.target, self.domain)
            if self.hypotheses
            else self.hypothesis_class
        )

    @cached_property
    def hypothesis_class(self) -> ConceptClass:
        """H, which the learner chooses from."""
        return concept_class(self.hypotheses or self.concept).fitted(
            self.k, self.target, self.domain
        )

    @cached_property
    def chosen_learner(self) -> Learner:
        return (
            self.learner_for(self.own) if self.own else self.hypothesis_class.learner(self.learner)
        )

    @property
    def most_m(self) -> int:
        return self.hypothesis_class.learner(self.learner).most

    @property
    def slow(self) -> bool:
        """Whether a fit may take longer than a frame."""
        most = self.chosen_learner.quick_up_to[bool(self.noisy or self.misfit)]
        return bool(self.own) or self.m + len(self.placed) > most

    def learner_for(self, own: OwnLearner | None) -> Learner:
        return own_learner(own, self.hypothesis_class) if own else self.chosen_learner

    @property
    def presets(self) -> Presets:
        return presets(self.domain, concept_class(self.concept).densities)

    @property
    def truth(self) -> Shape:
        """What labels the samples: the target, with any hole cut out of it."""
        holed = self.hole and isinstance(self.target, Box) and Holed(self.target, self.hole)
        return holed or self.target

    def with_truth(self, shape: Shape) -> Scene:
        if isinstance(shape, Holed):
            return self.replace(target=shape.outer, hole=shape.hole)
        return self.replace(target=shape, hole=None)

    @cached_property
    def member(self) -> Shape | None:
        """The hypothesis that equals the target, a hole aside, if there is one."""
        return self.hypothesis_class.member(self.target, self.domain)

    @property
    def misfit(self) -> str:
        """Why no hypothesis can equal the target; empty if one can."""
        if self.hole:
            noun = self.hypothesis_class.noun
            return f"R has a hole, and the proof needs a target that is a {noun}."
        return "" if self.member else self.hypothesis_class.misfit(self.target)

    @cached_property
    def rooms(self) -> Rooms:
        """What each of the proof's strips is cut from; nothing, for a target of another kind."""
        shape = self.member or (None if self.hypotheses else self.target)
        return self.hypothesis_class.rooms(shape, self.domain) if shape else ()

    @property
    def strips(self) -> tuple[Strip, ...]:
        proof = self.hypothesis_class.strip_proof
        return strips(self.rooms, self.mixture, self.epsilon / proof.split) if proof else ()

    @property
    def mixture(self) -> Mixture:
        return mixture(self.density, self.domain)

    @property
    def test_mixture(self) -> Mixture:
        """The density that errors are measured under."""
        return mixture(self.test_density, self.domain) if self.shifted else self.mixture

    @property
    def shifted(self) -> bool:
        return bool(self.test_density) and self.test_density != self.density

    @property
    def noisy(self) -> bool:
        return bool(self.noise_positive or self.noise_negative)

    @property
    def visible_epsilon(self) -> float:
        """ε, thinned by the positives that noise hides from the learner."""
        return self.epsilon * (1 - self.noise_positive)

    @property
    def placed_points(self) -> Floats:
        return np.array(self.placed, dtype=float).reshape(-1, self.domain.dims).T

    @property
    def from_table(self) -> bool:
        return any(part.from_table for part in self.density + self.test_density)

    @property
    def point_masses(self) -> int:
        """How many were given, which is known without looking at them."""
        parts = (part for part in self.density + self.test_density if isinstance(part, Points))
        return sum(len(part.places) // (8 * part.dims) for part in parts)

    @cached_property
    def experiment(self) -> tuple[Any, ...]:
        """All that decides the error of run k after m samples, for every k and m."""
        return (
            (self.concept, self.domain, self.target, self.hole, self.learner, self.k, self.seed),
            (self.density, self.test_density, self.noise_positive, self.noise_negative),
            (self.placed, self.hypotheses, self.own),
        )
