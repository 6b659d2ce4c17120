"""Kinds of array. Points have the shape (dims, n)."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]
Point = tuple[float, ...]
Array = TypeVar("Array", bound=NDArray[Any])


def frozen(array: Array) -> Array:
    """The array, made read-only because it is shared."""
    array.flags.writeable = False
    return array
