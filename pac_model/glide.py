"""The scenes on the way from one to another. Each is a true scene, so each frame is exact."""

from dataclasses import replace
from typing import Any

import numpy as np

from .densities import Gaussian, Part, Uniform
from .edits import with_target
from .limits import InputError
from .scene import Scene
from .shapes import Box
from .toml_table import TomlTable

MOST_ATOMS = 1000  # more point masses than this are too slow to weigh afresh on every frame


def _mix(a: Any, b: Any, share: float) -> Any:
    return (np.add(a, share * np.subtract(b, a))).tolist()


def _box(a: Box, b: Box, share: float) -> Box:
    return Box.of(*_mix(a.ranges, b.ranges, share))


def _parts(old: tuple[Part, ...], new: tuple[Part, ...], share: float) -> tuple[Part, ...]:
    """Bells and boxes move to their places. Any other part fades out as another fades in."""
    old, new = (
        tuple(
            replace(part, weight=own * part.weight / sum(p.weight for p in parts)) for part in parts
        )
        for parts, own in ((old, 1 - share), (new, share))
    )
    found: list[Part] = [*old[len(new) :], *new[len(old) :]]
    for a, b in zip(old, new, strict=False):
        weight = a.weight + b.weight
        if isinstance(a, Gaussian) and isinstance(b, Gaussian):
            keys = (
                _mix(getattr(a, k), getattr(b, k), share) for k in ("mean", "sd", "correlation")
            )
            found.append(Gaussian(*keys, weight=weight))
        elif isinstance(a, Uniform) and isinstance(b, Uniform):
            found.append(Uniform(_box(a.box, b.box, share), weight=weight))
        else:
            found += [a, b]
    return tuple(found)


def between(start: Scene, end: Scene, share: float) -> Scene:
    """`end`, with the target, ε, the density and the view this share of the way from `start`'s."""
    if share >= 1 or (start.concept, start.domain) != (end.concept, end.domain):
        return end
    changes: dict[str, Any] = {}
    if start.epsilon != end.epsilon:
        changes["epsilon"] = start.epsilon * (end.epsilon / start.epsilon) ** share
    if start.view != end.view:
        view = _box(start.view or end.domain, end.view or end.domain, share)
        changes["view"] = view.meet(end.domain)
    if start.placed != end.placed and end.labelling and len(start.placed) == len(end.placed):
        changes["placed"] = list(map(end.domain.clamp, _mix(start.placed, end.placed, share)))
    light = all(len(scene.mixture.atoms[1]) <= MOST_ATOMS for scene in (start, end))
    if start.density != end.density and light and not (start.from_table or end.from_table):
        changes["density"] = _parts(start.density, end.density, share)
    old, new = (end.concept_class.write(scene.target) for scene in (start, end))
    try:
        scene = end.replace(**changes) if changes else end
        if old == new or any(np.shape(old[key]) != np.shape(new[key]) for key in new):
            return scene
        keys = TomlTable({key: _mix(old[key], new[key], share) for key in new})
        return with_target(scene, end.concept_class.read(keys, end.domain))
    except InputError:  # the way leads past a limit, such as that on the number of parts
        return end
