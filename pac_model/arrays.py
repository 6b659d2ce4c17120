"""Kinds of array. Points have the shape (dims, n)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
Point = tuple[float, ...]
Array = TypeVar("Array", bound=NDArray[Any])
T = TypeVar("T")
MOST_REMEMBERED = 1 << 15  # numbers in a first argument


def frozen(array: Array) -> Array:
    """The array, made read-only because it is shared."""
    array.flags.writeable = False
    return array


@dataclass(frozen=True)
class _Call:
    size: int
    contents: list[object] = field(hash=False)  # comparing bytes is far quicker than hashing them
    arguments: tuple[Any, ...] = field(compare=False)


def remembered(work: Callable[..., T]) -> Callable[..., T]:
    """Keeps the last few results for small arrays, since most of a frame's were the last frame's.

    The results are shared, and so must not be changed.
    """
    kept = lru_cache(maxsize=16)(lambda call: work(*call.arguments))

    def recall(*given: Any) -> T:
        if given[0].size > MOST_REMEMBERED:
            return work(*given)
        contents = [each.tobytes() if isinstance(each, np.ndarray) else each for each in given]
        return kept(_Call(given[0].size, contents, given))

    return recall
