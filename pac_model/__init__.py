"""The mathematics of PAC Lab, with no Qt and no plotting. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .bounds import bound
from .limits import InputError

if TYPE_CHECKING:
    from .box import Box
    from .densities import Cells, Gaussian, Points, Uniform
    from .failure import curve
    from .many import trials
    from .run import Run
    from .scene import Scene
    from .scene_file import dumps, load, loads, save

__version__ = "0.1.0"
__all__ = [
    "Box",
    "Cells",
    "Gaussian",
    "InputError",
    "Points",
    "Run",
    "Scene",
    "Uniform",
    "bound",
    "curve",
    "dumps",
    "load",
    "loads",
    "save",
    "trials",
]


def __getattr__(name: str) -> Any:
    # NumPy and SciPy load on first use, so that `pac-lab bound` and `--help` need not wait.
    if name in __all__:
        for module in ("scene_file", "run", "many", "failure"):
            if value := getattr(import_module(f"{__name__}.{module}"), name, None):
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
