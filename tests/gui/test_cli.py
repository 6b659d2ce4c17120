import csv
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

from pac_model import __version__, load, save
from tests.scenes import REFERENCE, TIMESTAMPS

MAIN = str(Path(__file__).parents[2] / "main.py")
linux = pytest.mark.skipif(
    sys.platform != "linux", reason="run on Linux: it uses that display and menu"
)


def rows(path):
    with open(path, newline="") as file:
        return list(csv.reader(file))


def test_scenes(cli):
    listed = cli("scenes", "--json")
    assert listed["scenes"]["typical-person"] == "The typical person"
    assert listed["lessons"]["lesson-2-rectangle"] == "Learning a rectangle"
    assert "lesson-1-threshold" in cli("scenes")


def test_bound(cli):
    assert cli("bound", "rectangle", "--epsilon", "10%", "--delta", "0,05", "--json") == {
        "epsilon": 0.1,
        "delta": 0.05,
        "sample_size": 176,
        "worst_case": 76,
        "any_consistent": 2248,
    }
    assert cli("bound", "Threshold", "-m", 2, "--delta", 0.05, "--json")["epsilon"] is None
    assert "too few" in cli("bound", "threshold", "-m", 2, "--delta", 0.05)


def test_run(cli, tmp_path):
    found = cli("run", "uniform", "-m", 30, "--seed", 4, "--csv", tmp_path / "a.csv", "--json")
    header, *samples = rows(tmp_path / "a.csv")
    xs = [float(x) for x, _, label in samples if label == "1"]
    assert (header, len(samples)) == (["x", "y", "label"], found["m"])
    assert (found["positives"], found["hypothesis"]["x"]) == (len(xs), [min(xs), max(xs)])
    assert (found["sample_size"], found["target_mass"]) == (176, approx(0.3))
    assert [strip["side"] for strip in found["strips"]] == ["top", "right", "bottom", "left"]
    assert found["failed"] == (found["false_negative"] + found["false_positive"] > 0.1)
    assert "176 samples" in cli("run", "uniform")


def test_run_a_threshold(cli, tmp_path):
    found = cli("run", "near-the-end", "-m", 0, "--csv", tmp_path / "a.csv", "--json")
    assert found["hypothesis"] == {"c": 0.5}
    assert found["strips"][0] == {"side": "below", "edge": None, "mass": 0, "hits": 0}
    assert rows(tmp_path / "a.csv") == [["x", "label"]]


def test_a_file_wins_over_a_built_in_of_the_same_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(REFERENCE["G"], "uniform")
    assert cli("run", "uniform", "--json")["m"] == 37


def test_trials(cli, tmp_path):
    found = cli("trials", "uniform", "-n", 200, "--csv", tmp_path / "a.csv", "--json")
    header, *runs = rows(tmp_path / "a.csv")
    assert (header, found["runs"]) == (["run", "error"], 200)
    assert found["failures"] == sum(float(error) > 0.1 for _, error in runs)
    assert float(runs[77][1]) == cli("run", "uniform", "--run", 77, "--json")["error"]
    assert found["probability"]["exact"] == approx(0.200643923)
    assert found["probability"]["union"] > 1
    assert set(cli("trials", "hole", "--json")["probability"].values()) == {None}
    assert "95% interval" in cli("trials", "uniform")


def test_curve(cli, tmp_path):
    found = cli("curve", "uniform", "--csv", tmp_path / "a.csv", "--json")
    assert (found["exact"], found["needed"]) == (True, 72)
    assert rows(tmp_path / "a.csv")[:2] == [["m", "failure"], ["0", "1.0"]]
    assert cli("curve", "hole", "-n", 100, "--json")["needed"] is None
    assert "under 0.0" in cli("curve", "typical-person", "-n", 100)


def test_import(cli, tmp_path):
    (tmp_path / "t.csv").write_text("Height (cm);kg\n170,5;70\n180;\n160;55\n")
    arguments = "import", tmp_path / "t.csv", "--x", "height (CM)", "-o", tmp_path / "s.toml"
    assert "2 rows read; 1 left out" in cli(*arguments, "--y", "kg")
    assert load(tmp_path / "s.toml").density[0].at.tolist() == [[170.5, 160], [70, 55]]
    assert cli(*arguments, "--json")["rows"] == 3
    assert load(tmp_path / "s.toml").concept == "threshold"
    assert "an input file" in cli(*arguments[:-1], tmp_path / "t.csv", status=2)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("run typical-persn", "did you mean 'typical-person'"),
        ("rnu", "no such file"),
        ("run uniform --epsilon 0", "epsilon must be above 0"),
        ("run uniform --epsilon nan", "epsilon must be above 0"),
        ("run uniform --epsilon much", "not a number"),
        ("run uniform -m -1", "m must be from 0"),
        ("run uniform --learner loose", "did you mean 'loosest'"),
        ("run lesson-1-threshold", "this is a lesson"),
        ("run uniform --csv nowhere/a.csv", "does not exist"),
        ("trials uniform -n 0 --csv kept.csv", "runs must be from 1"),
        ("curve uniform -n 1000001 --csv kept.csv", "1,000,000"),
        ("bound circle", "rectangle"),
        ("bound rectangle --epsilon 0.1", "exactly two"),
        ("import missing.csv --x a -o kept.csv", "missing.csv: no such file"),
        ("export uniform -o kept.csv", "unknown suffix"),
        ("export uniform -o a.pdf --width 8", "not a length"),
        ("export uniform -o a.pdf --hide strip", "did you mean 'strips'"),
        ("export uniform -o a.png --width 100cm --dpi 5000", "pixels"),
        ("export uniform -o a.tex -m 6000", "5,000"),
        ("export lesson-1-threshold -o a.png", ".mp4 only"),
    ],
)
def test_bad_input_leaves_everything_as_it_was(cli, tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    Path("kept.csv").write_text("mine")
    assert complaint in cli(*arguments.split(), status=2)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.csv": "mine"}


def test_only_the_samples(cli, tmp_path):
    cli("export", "four-strips", "--only", "samples", "-o", tmp_path / "a.tex")
    assert set(re.findall(r"path\[pac (\w+)", (tmp_path / "a.tex").read_text())) == {
        "positive",
        "negative",
    }


def test_version(cli):
    assert cli("--version") == f"PAC Lab {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("bound rectangle -m 99 --delta 0.1", "scipy"),
        ("--help", "numpy"),
        ("run rectangle -m 9", "numpy.f2py"),
        ("export tall -o a.pdf", "PySide6"),
    ],
)
def test_commands_import_only_what_they_need(arguments, unwanted, tmp_path):
    command = [sys.executable, "-X", "importtime", MAIN, *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    assert unwanted not in done.stderr


@linux
def test_no_display_gives_advice():
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "QT_" not in k}
    done = subprocess.run([sys.executable, MAIN], capture_output=True, text=True, env=environment)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "no display" in done.stderr


@linux
def test_a_missing_library_is_named(cli, monkeypatch):
    def missing(_):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file")

    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr("pac_gui.window.display.ctypes.CDLL", missing)
    monkeypatch.setattr("gc.disable", lambda: None)
    assert "libxcb-icccm.so.4" in cli(status=2)


@linux
def test_a_terminal_gets_a_progress_bar_and_a_clean_interrupt(tmp_path):
    reader, terminal = os.openpty()
    command = [
        sys.executable,
        MAIN,
        "trials",
        "uniform",
        "-n",
        "1000000",
        "-m",
        "100000",
        "--csv",
        "a.csv",
    ]
    shown = b""
    with subprocess.Popen(
        command,
        stderr=terminal,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while shown.count(b"%") < 2:
            shown += os.read(reader, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    shown += os.read(reader, 10_000)
    os.close(reader)
    os.close(terminal)
    assert b"Traceback" not in shown
    assert not list(tmp_path.iterdir())


@linux
def test_shortcut(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("pyshortcuts.linux.get_homedir", lambda **_: str(tmp_path))
    assert str(tmp_path) in cli("shortcut")
    (entry,) = tmp_path.rglob("*.desktop")
    assert f'Exec="{sys.executable}" -m pac_gui' in entry.read_text()
    assert "Terminal=false" in entry.read_text()


def test_coordinates_suit_a_domain_far_from_zero(cli, tmp_path):
    save(TIMESTAMPS, tmp_path / "far.toml")
    found, told = cli("run", tmp_path / "far.toml", "--json"), cli("run", tmp_path / "far.toml")
    printed = re.search(r"x = \[(.*?), (.*?)\]", told).groups()
    assert list(map(float, printed)) == approx(found["hypothesis"]["x"], abs=0.01)
    edges = [float(edge) for edge in re.findall(r"edge (.*?),", told)]
    assert edges == approx([strip["edge"] for strip in found["strips"]], abs=0.01)
