"""Finding out before Qt does that no window can open, since Qt would abort."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from pac_model.limits import InputError

ADVICE = "On Debian or Ubuntu, `make system` in a checkout installs what Qt needs; see the README."


def require_display() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(
            "there is no display to open a window on. Run this on a desktop or with `ssh -X`; "
            "the commands that `pac-lab --help` lists need none"
        )
    spec = find_spec("PySide6")
    assert spec and spec.origin
    on_x = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    folder = Path(spec.origin).parent / "Qt/plugins/platforms"
    plugin = folder / ("libqxcb.so" if on_x else "libqoffscreen.so")
    try:
        if plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        missing = str(error).partition(":")[0]
        raise InputError(f"Qt needs the system library {missing}. {ADVICE}") from None
