"""The mathematics of PAC Lab, with no Qt and no plotting. See docs/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .limits import InputError

if TYPE_CHECKING:
    from .densities import Cells, Gaussian, Points, Uniform
    from .failure_curve import curve
    from .files.scene_file import dumps, load, loads, save
    from .many_runs import trials
    from .run import Run
    from .sample_sizes import bound
    from .scene import Scene
    from .shapes import Box
    from .shattering import shatter
    from .sweeps import sweep

__version__ = "0.1.0"
_HOMES: tuple[str, ...]
_HOMES = "sample_sizes", "densities", "files.scene_file", "many_runs", "failure_curve", "run"
_HOMES += "sweeps", "shattering"
__all__ = ["Box", "Cells", "Gaussian", "InputError", "Points", "Run", "Scene", "Uniform"]
__all__ += ["bound", "curve", "dumps", "load", "loads", "save", "shatter", "sweep", "trials"]


def __getattr__(name: str) -> Any:
    # NumPy and SciPy load on first use, so that `pac-lab --help` need not wait.
    if name in __all__:
        for module in _HOMES:
            if value := getattr(import_module(f"{__name__}.{module}"), name, None):
                return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
