"""The program's icon, and the small pictures on its controls."""

from importlib import resources
from pathlib import Path


def icon_file(name: str) -> Path:
    return Path(str(resources.files("pac_model.resources.icons") / name))
