"""SciPy imports parts of NumPy that nothing here uses, which takes a tenth of start-up."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec


def defer_unused() -> None:
    """They still load, if ever they are used."""
    for name in {"numpy.f2py", "numpy.testing"} - sys.modules.keys():
        if (spec := find_spec(name)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(sys.modules["numpy"], name.removeprefix("numpy."), module)
