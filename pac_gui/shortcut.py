"""PAC Lab's entry in the desktop's menu."""

import os
import plistlib
import shlex
import sys
from pathlib import Path

from pac_model.files.disk import about

from .icons import icon_file

PURPOSE = "See PAC learning at work"
SOURCE = Path(__file__).parent.parent  # from here, `-m pac_gui` works in a bare checkout too


def add_to_menu() -> str:
    """Returns the folder that holds the new entry."""
    add = {"win32": _add_link, "darwin": _add_application}.get(sys.platform, _add_entry)
    with about("the desktop's menu"):
        return add()


def _add_entry() -> str:
    from pyshortcuts import make_shortcut

    made = make_shortcut(
        "-m pac_gui",
        executable=f'"{sys.executable}"',  # pyshortcuts would not quote the path
        name="PAC Lab",
        description=PURPOSE,
        icon=str(icon_file("pac-lab.svg")),
        working_dir=str(SOURCE),
        terminal=False,
        desktop=False,
    )
    return str(made.startmenu_dir)


def _add_link() -> str:
    """Not by pyshortcuts, which under Anaconda starts a batch file, and so a console."""
    from win32com.client import Dispatch

    shell = Dispatch("WScript.Shell")
    folder = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs")
    folder.mkdir(parents=True, exist_ok=True)
    link = shell.CreateShortcut(str(folder / "PAC_Lab.lnk"))
    link.TargetPath = str(Path(sys.executable).with_name("pythonw.exe"))
    link.Arguments, link.WorkingDirectory, link.Description = "-m pac_gui", str(SOURCE), PURPOSE
    link.IconLocation = f"{icon_file('pac-lab.ico')},0"
    link.Save()
    return str(folder)


def _add_application() -> str:
    """A bundle in the user's own Applications folder, which the Finder can hand files to."""
    from PIL import Image

    folder = Path.home() / "Applications"
    contents = folder / "PAC Lab.app" / "Contents"
    for name in ("MacOS", "Resources"):
        (contents / name).mkdir(parents=True, exist_ok=True)
    source, python = shlex.quote(str(SOURCE)), shlex.quote(sys.executable)
    script = contents / "MacOS" / "pac-lab"
    script.write_text(f"#!/bin/sh\ncd {source} && exec {python} -m pac_gui\n", encoding="utf-8")
    script.chmod(0o755)
    with Image.open(icon_file("pac-lab.ico")) as icon:
        icon.save(contents / "Resources" / "pac-lab.icns")
    files = {
        "CFBundleTypeExtensions": ["toml", "pdf", "svg", "png", "csv", "tsv", "xlsx"],
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",  # offered under Open With, and never made the default
    }
    description = {
        "CFBundleName": "PAC Lab",
        "CFBundleIdentifier": "org.pac-lab.window",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": "pac-lab.icns",
        "CFBundleDocumentTypes": [files],
        "LSArchitecturePriority": ["arm64", "x86_64"],  # or a script is taken for Intel code
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(description))
    return str(folder)
