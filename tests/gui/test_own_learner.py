"""A user's learner: from the library, the command line and the window."""

import os

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QUrl
from pytest import approx
from sklearn.svm import SVC

from pac_gui.sources import open_source
from pac_model import InputError, Points, Run, curve, load, trials
from tests.driving import Pointer, press, settle
from tests.scenes import rectangle, threshold

HALF = "def learn(points, labels):\n    return {'x': [0, %s], 'y': [0, 1]}\n"
BROKEN = "def learn(points, labels):\n    print('hello')\n    return points[:, 3]\n"


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.py").write_text(HALF % 0.5)
    return path


def put_on(window, answers, path):
    answers.replies.append(path)
    window.trigger("open learner")


def test_a_predictors_error_is_an_estimate_except_on_point_masses():
    def learn(points, labels):
        return lambda at: 0.5 - at[:, 0]

    run = Run(rectangle(), learner=learn)
    low, high = run.error_interval
    assert not run.exact and low < 0.5 < high < low + 0.02
    assert not trials(rectangle(), 3, learn).exact
    run = Run(threshold(0.3, Points.of([[0.1, 0.4, 0.6, 0.9]])), learner=learn)
    assert run.exact and run.error == 0.75


def test_a_classifier_that_refuses_one_label_still_has_its_charts():
    def learn(points, labels):
        return SVC(kernel="linear", C=1000).fit(points, labels)

    scene = load("halfplane").replace(m=60)
    run, found = Run(scene, learner=learn), curve(scene, 2, learner=learn)
    assert run.history[1][0] == approx(run.target_mass) and run.error < 0.1
    assert (found.failure[0], found.failure[-1]) == (1, 0)
    with pytest.raises(ValueError, match="class"):
        Run(scene.replace(m=1), learner=learn)


@pytest.mark.parametrize("answer", [{"radius": 1}, {"c": 1}, "disc", lambda at: [1, 2]])
def test_an_answer_that_is_no_hypothesis_is_refused(answer):
    with pytest.raises(InputError, match=r"learner returned|predictor must"):
        Run(rectangle(), learner=lambda *_: answer)


def test_commands_run_the_file_and_show_no_bound(cli, mine, tmp_path):
    given = "uniform", "-m", 30, "--learner", mine
    one = cli("run", *given, "--json")
    assert one["hypothesis"] == {"x": [0, 0.5], "y": [0, 1]}
    assert (one["sample_size"], one["vc_dimension"], one["exact"]) == (None, None, True)
    assert cli("trials", *given, "-n", 5, "--json")["mean_error"] == approx(one["error"])
    assert set(cli("curve", *given, "-n", 2, "--json")["failure"]) == {1}
    cli("export", *given, "-o", tmp_path / "figure.svg")
    with pytest.raises(InputError, match="no scene"):
        open_source(tmp_path / "figure.svg")
    mine.write_text(BROKEN.replace("print", "len"))
    assert "mine.py, line 3: `return points[:, 3]`: IndexError" in cli("run", *given, status=2)


def test_a_scene_cannot_name_code(cli, mine, tmp_path):
    (path := tmp_path / "scene.toml").write_text(
        f"concept = 'threshold'\nlearner = '{mine}'\n[target]\nc = 0.5"
    )
    assert "unknown learner" in cli("run", path, status=2)


def test_the_window_runs_it_elsewhere_and_again_when_it_is_saved(window, answers, mine, qtbot):
    mine.write_text(f"import os\nassert os.getpid() != {os.getpid()}\n" + HALF % 0.5)
    put_on(window, answers, mine)
    press(window, "Ctrl+5")
    settle(window)
    assert window.run.hypothesis.hi == (0.5, 1)
    assert window.background.many.errors == approx([window.run.error] * 1000)
    assert window.background.failure.failure.all()
    assert "nothing is proved" in window.sidebar.reason.text()
    mine.write_text(HALF % 0.75)
    qtbot.waitUntil(
        lambda: window.run.known and window.run.hypothesis.hi[0] == 0.75, timeout=30_000
    )
    mine.write_text(BROKEN)
    qtbot.waitUntil(lambda: "line 3" in window.sidebar.learners.problem.text(), timeout=30_000)
    press(window, "Ctrl+L")
    assert window.run.error == Run(window.scene).error


@pytest.mark.parametrize(
    ("body", "said"), [("while True: pass", "was stopped"), ("os._exit(7)", "exit code 7")]
)
def test_an_endless_loop_or_a_crash_loses_nothing(window, answers, mine, qtbot, body, said):
    started = mine.with_name("started")
    mine.write_text(f"import os\ndef learn(x, y):\n    open({str(started)!r}, 'w')\n    {body}\n")
    put_on(window, answers, mine)
    qtbot.waitUntil(started.exists, timeout=30_000)
    before = window.scene.target
    Pointer(window.stage).drag(before.centre, np.add(before.centre, 0.05))
    if "True" in body:
        press(window, "Ctrl+K")
    settle(window)
    assert said in window.sidebar.learners.problem.text()
    assert window.scene.target.lo == approx(np.add(before.lo, 0.05), abs=1e-3)


def test_a_dropped_file_asks_first(window, answers, mine, qtbot):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(mine)])
    for count, reply in enumerate(("Cancel", "Run it"), 1):
        answers.replies.append(reply)
        window.files.receive(dropped)
        qtbot.waitUntil(lambda count=count: len(answers.asked) == count)
        assert bool(window.run.scene.own) == (reply == "Run it")


@pytest.mark.parametrize("name", ["rectangle", "threshold"])
def test_a_new_learner_works_and_a_saved_scene_does_not_claim_it(
    name, open_window, answers, tmp_path
):
    window = open_window(name, m=200)
    answers.replies += [tmp_path / "new.py", tmp_path / "scene.toml"]
    window.trigger("new learner")
    settle(window)
    assert window.run.known and 0 < window.run.error < 0.1
    press(window, "Ctrl+S")
    assert "new.py" not in (tmp_path / "scene.toml").read_text()
    assert "holds no code" in window.banner.message.text()


def test_a_random_learner_repeats_and_a_film_may_start_before_it_can(cli, mine, tmp_path):
    mine.write_text(
        "import numpy as np\ndef learn(points, labels):\n    points[4]\n"
        "    return {'centre': [[0.5, 0.5]], 'radius': np.random.rand(1)}"
    )
    given = "halfplane", "-m", 20, "--learner", mine
    first = cli("run", *given, "--json")["error"]
    assert first == cli("trials", *given, "-n", 1, "--json")["mean_error"]
    assert first != cli("run", *given, "--run", 1, "--json")["error"]
    cli("export", *given, "-o", tmp_path / "a.gif", "--frames", 3, "--dpi", 40)
