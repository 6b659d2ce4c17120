"""PAC Lab's icon, and its entry in the desktop's menu."""

import sys
from importlib import resources
from pathlib import Path

from pac_model.files.disk import about


def icon_file(name: str) -> Path:
    return Path(str(resources.files("pac_model.resources.icons") / name))


def add_to_menu() -> str:
    """Returns the folder that holds the new entry."""
    from pyshortcuts import make_shortcut

    linux, mac = sys.platform == "linux", sys.platform == "darwin"
    with about("the desktop's menu"):
        made = make_shortcut(
            # "_" is pyshortcuts' name for this Python; on Linux it would not quote the path.
            "-m pac_gui" if linux else "_ -m pac_gui",
            executable=f'"{sys.executable}"' if linux else None,
            name="PAC Lab",
            description="See PAC learning at work",
            icon=str(icon_file("pac-lab.svg" if linux else "pac-lab.ico")),
            working_dir=str(Path(__file__).parent.parent),
            terminal=False,
            desktop=mac,  # macOS has no menu to add to
        )
    return str(made.desktop_dir if mac else made.startmenu_dir)
