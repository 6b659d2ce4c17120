"""The built wheel, away from the checkout, in a real X window under a real pointer."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pac_model import Box, load, save
from tests.scenes import rectangle

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs Xvfb and xdotool: on Debian, `make test` installs them",
)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield f":{int(server.stdout.readline())}"
        server.terminate()


@pytest.fixture
def installed(tmp_path):
    python = [sys.executable, "-m"]
    # The wheel is built from the source archive, so this tries both.
    subprocess.run(
        [*python, "build", "--no-isolation", "-o", tmp_path, Path(__file__).parent.parent],
        check=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run(
        [
            *python,
            "pip",
            "install",
            "--no-deps",
            "--no-index",
            "--target",
            tmp_path / "site",
            wheel,
        ],
        check=True,
    )
    return tmp_path / "site"


def test_drag_save_kill_and_recover(installed, display, tmp_path):
    assert {path.name for path in installed.iterdir() if "." not in path.name} == {
        "bin",
        "pac_gui",
        "pac_model",
    }
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
    environment |= {"PYTHONPATH": str(installed), "XDG_DATA_HOME": str(tmp_path)}
    start = rectangle(target=Box.of((0.1, 0.8), (0.1, 0.9)), m=0)
    save(start, tmp_path / "scene.toml")

    def xdotool(*arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=environment, capture_output=True, text=True
        ).stdout.split()

    def focus(title):
        window = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", title))[0]
        time.sleep(0.5)
        xdotool("windowfocus", "--sync", window, "sleep", 0.3)
        return window

    def launch():
        command = [installed / "bin" / "pac-lab", "scene.toml"]
        return subprocess.Popen(command, env=environment, cwd=tmp_path)

    with launch() as app:
        try:
            window = focus("scene.toml")
            xdotool("mousemove", "--window", window, 640, 450, "mousedown", 1)
            xdotool(
                "mousemove_relative", 30, 0, "sleep", 0.1, "mousemove_relative", 30, 0, "mouseup", 1
            )
            xdotool("key", "End", "ctrl+s")
            wait_for(lambda: load(tmp_path / "scene.toml") != start)
            saved = load(tmp_path / "scene.toml")
            assert 0.15 < saved.target.lo[0] < 0.25
            assert (saved.target.size, saved.m) == (pytest.approx((0.7, 0.8)), 176)
            xdotool("key", "ctrl+2", "e")
            wait_for(lambda: list(tmp_path.glob("pac-lab/recovery/[!.]*.toml")))
        finally:
            app.kill()

    with launch() as app:
        try:
            focus("^PAC Lab$")
            xdotool("key", "Return")
            focus("threshold")
        finally:
            app.kill()
    (kept,) = tmp_path.glob("pac-lab/recovery/[!.]*.toml")
    assert load(kept).epsilon == 0.05
    assert not (tmp_path / "pac-lab" / "errors.log").exists()
