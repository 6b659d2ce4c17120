import gc
import json
import os
import tempfile
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

#: Displays of the sizes that projectors have; the first is the primary.
SCREENS = {"laptop": (1920, 1080), "old projector": (1024, 768), "wall": (3840, 2160)}

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("PAC_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def qapp():
    from pac_gui.window.app import application

    screens = [
        {"name": name, "x": 4000 * index, "y": 0, "width": width, "height": height}
        | {"logicalDpi": 96, "logicalBaseDpi": 96, "dpr": 1}
        for index, (name, (width, height)) in enumerate(SCREENS.items())
    ]
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        Path(folder, "screens.json").write_text(json.dumps({"screens": screens}))
        patch.chdir(folder)
        patch.setenv("QT_QPA_PLATFORM", "offscreen:configfile=screens.json")
        app = application()
    yield app
    app.clipboard().clear()  # or the offscreen clipboard crashes at exit


@pytest.fixture
def answers(monkeypatch):
    """Stands in for the person at a question or a file chooser: fill `replies`, read `asked`."""
    from pac_gui.window.dialogs import small as dialogs

    class Answers:
        def __init__(self):
            self.replies, self.asked = [], []

        def __call__(self, _parent, question, *_, **__):
            self.asked.append(question)
            return self.replies.pop(0)

    person = Answers()
    monkeypatch.setattr(dialogs, "ask", person)
    monkeypatch.setattr(dialogs, "choose_file", person)
    return person


@pytest.fixture
def open_window(qapp, qtbot, answers, tmp_path):
    """Opens real windows, and fails the test if one leaves a widget or a thread behind."""
    from PySide6.QtCore import QEvent

    from pac_model import load
    from tests.driving import Window

    windows, threads = [], threading.active_count()

    def make(scene="rectangle", size=(1280, 800), **changes):
        scene = load(scene) if isinstance(scene, str) else scene
        window = Window(scene.replace(**changes), None, tmp_path / "home")
        windows.append(window)
        if size:
            window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield make
    for window in windows:
        answers.replies[:] = ["Discard"] * 9
        window.close()
        window.deleteLater()
    for _ in range(2):
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    # pyqtgraph keeps nothing either, since its context menus are off.
    assert not qapp.topLevelWidgets()
    assert threading.active_count() == threads


@pytest.fixture
def window(open_window):
    return open_window(m=24)


@pytest.fixture
def cli(capsys):
    """Runs a command, checks its status, and returns its JSON, its output or its complaint."""
    from pac_gui.cli import main

    def run(*arguments, status=0):
        assert main([str(each) for each in arguments]) == status
        output, complaint = capsys.readouterr()
        if status:
            assert not output
            assert 1 <= len(complaint.splitlines()) <= 2
            return complaint
        return json.loads(output) if "--json" in arguments else output

    return run
