"""The files that a lesson may name."""

import re
from pathlib import Path, PureWindowsPath

from pac_model.limits import InputError

_REMOTE = re.compile(r"data:|.*://|[/\\]([/\\]|\?\?)", re.DOTALL)


def named_file(folder: Path, name: str) -> Path:
    """Merely looking at a network share gives its server the reader's Windows login."""
    share = PureWindowsPath(name).drive.lower()
    if _REMOTE.match(name) and not (share and share == PureWindowsPath(str(folder)).drive.lower()):
        raise InputError(f"{name[:60]}: this must be a file of your own; nothing is fetched")
    return folder / name
