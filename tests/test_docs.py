"""The manual's examples work, and its links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

from pac_gui.lessons.numbers import FIELDS
from pac_gui.sources import open_source

ROOT = Path(__file__).parent.parent


def test_the_library_page():
    result = doctest.testfile(
        str(ROOT / "docs" / "library.md"), module_relative=False, encoding="utf-8"
    )
    assert result.attempted > 10
    assert not result.failed


def test_the_learners_on_their_page(cli, tmp_path):
    page = (ROOT / "docs" / "own-learner.md").read_text(encoding="utf-8")
    perceptron, neighbour = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    for source, scene in ((perceptron, "halfplane"), (neighbour, "disc"), (neighbour, "intervals")):
        (path := tmp_path / "mine.py").write_text(source, encoding="utf-8")
        found = cli("run", scene, "-m", 200, "--learner", path, "--json")
        assert (found["mistakes"], found["exact"]) == (0, source is perceptron)
        assert 0 < found["error"] < 0.1


def test_the_files_page(tmp_path):
    page = "".join(
        (ROOT / "docs" / n).read_text(encoding="utf-8") for n in ("files.md", "lessons.md")
    )
    titles = []
    for example in re.findall(r"```toml\n(.*?)```", page, re.DOTALL):
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        titles.append((found := open_source(tmp_path / "example.toml")).title)
        assert not getattr(found, "problem", str)()
    assert titles == ["The typical person", "Two intervals", "Strips in five minutes"]
    assert all(f"`{name}`" in page for name in FIELDS)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links(page):
    targets = re.findall(
        r'(?:\]\(|src=")([\w/.-]+\.\w+)', re.sub("`.*?`", "", page.read_text(encoding="utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []
