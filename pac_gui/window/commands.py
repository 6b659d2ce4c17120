"""Every command, declared once: the menus, shortcuts, buttons and list of keys come from here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from pac_model.scene import CONCEPTS

from ..figures.games import STAGES
from . import changes, dialogs
from .document import LEARNERS_LAYERS
from .shaping import ShapeTool
from .tools import PaintTool, PenTool

if TYPE_CHECKING:
    from .main import MainWindow

    Ask = Callable[[MainWindow], object]


@dataclass(frozen=True)
class Command:
    """`keys` are separated by spaces. A command with no `run` only holds whether it is checked."""

    name: str
    text: str
    keys: str
    run: Ask | None = None
    checked: Ask | None = None
    enabled: Ask | None = None
    #: Whether it may be used while the target is hidden, because it cannot give the target away.
    discreet: bool = False


Safe = partial(Command, discreet=True)
#: A name is a submenu that is filled when it opens, and None is a separator.
Entry = Command | str | None
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}


def _game(number: int, game: str) -> Command:
    return Safe(
        game,
        game.title(),
        f"Ctrl+{number}",
        lambda w: w.switch(game),
        lambda w: w.scene.concept == game,
    )


def _layer(name: str, text: str, keys: str) -> Command:
    return Command(
        name,
        text,
        keys,
        lambda w: changes.toggle_layer(w.document, name),
        lambda w: name in w.scene.layers,
        lambda w: name != "rows" or w.scene.from_table,
    )


def _nudge(verb: str, modifier: str, arrow: str) -> Command:
    def run(w: MainWindow) -> None:
        w.stage.nudge(*_ARROWS[arrow], resize=modifier == "Shift")

    return Safe(f"{verb} {arrow}".lower(), f"{verb} {arrow.lower()}", f"{modifier}+{arrow}", run)


def _tool(name: str, text: str, keys: str) -> Command:
    return Command(name, text, keys, lambda w: w.toggle_tool(name), lambda w: w.tool_name == name)


def _shaping(name: str, text: str, keys: str, run: Callable[[ShapeTool], object]) -> Command:
    return Command(
        name, text, keys, lambda w: run(w.shaper), enabled=lambda w: w.tool_name == "shape"
    )


def _chance(name: str, symbol: str, key: str) -> list[Entry]:
    return [
        Safe(
            f"lower {name}",
            f"Lower {symbol}",
            key,
            lambda w: changes.step_chance(w.document, name, -1),
        ),
        Safe(
            f"raise {name}",
            f"Raise {symbol}",
            f"Shift+{key}",
            lambda w: changes.step_chance(w.document, name, 1),
        ),
    ]


def _painting(w: MainWindow) -> bool:
    return isinstance(w.stage.tool, PaintTool)


def _in_lesson(w: MainWindow) -> bool:
    return w.presenter.lesson is not None


def _presenting(w: MainWindow) -> bool:
    return w.presenter.presenting


MENUS: dict[str, list[Entry]] = {
    "&File": [
        Safe("open", "Open…", "Ctrl+O", lambda w: w.files.ask_to_open()),
        "Scenes",
        "Recent files",
        Safe("import", "Import data…", "Ctrl+I", lambda w: w.files.ask_to_import()),
        None,
        Command("save", "Save", "Ctrl+S", lambda w: w.files.save(w.document.sheet)),
        Command("save as", "Save as…", "Ctrl+Shift+S", lambda w: w.files.save_as(w.document.sheet)),
        Command("export", "Export…", "Ctrl+E", lambda w: w.exports.ask_for_figure()),
        Command(
            "handout",
            "Export the lesson…",
            "Ctrl+Shift+E",
            lambda w: w.exports.ask_for_handout(),
            enabled=_in_lesson,
        ),
        None,
        Safe("quit", "Quit", "Ctrl+Q", lambda w: w.close()),
    ],
    "&Edit": [
        Command(
            "undo",
            "Undo",
            "Ctrl+Z",
            lambda w: w.travel(w.document.undo),
            enabled=lambda w: w.document.sheet.undos,
        ),
        Command(
            "redo",
            "Redo",
            "Ctrl+Shift+Z Ctrl+Y",
            lambda w: w.travel(w.document.redo),
            enabled=lambda w: w.document.sheet.redos,
        ),
        None,
        Safe("copy", "Copy the figure", "Ctrl+C", lambda w: w.exports.copy()),
        Safe("paste", "Paste a table…", "Ctrl+V", lambda w: w.files.paste()),
        Command(
            "labels", "Title and axis labels…", "F2", lambda w: dialogs.edit_labels(w, w.document)
        ),
        None,
        *(_nudge("Move", "Ctrl", arrow) for arrow in _ARROWS),
        *(_nudge("Resize", "Shift", arrow) for arrow in _ARROWS),
        Command(
            "select next",
            "Select the next part, or the hole",
            "J",
            lambda w: w.stage.tool.select_next(),
        ),
        Command(
            "apply",
            "Paint or place at the pen",
            "K",
            lambda w: w.stage.apply(),
            enabled=lambda w: isinstance(w.stage.tool, PenTool),
        ),
    ],
    "&Scene": [
        *(_game(number, game) for number, game in enumerate(CONCEPTS, 1)),
        None,
        *_chance("epsilon", "ε", "E"),
        *_chance("delta", "δ", "D"),
        Command("next density", "Next density", "N", lambda w: changes.next_density(w.document)),
        Command(
            "next learner", "Next learner", "Ctrl+L", lambda w: changes.next_learner(w.document)
        ),
        None,
        Command("assumptions", "Break an assumption", "Ctrl+B"),
        Command(
            "shift",
            "Test on another density",
            "Ctrl+T",
            lambda w: changes.toggle_test_density(w.document),
            lambda w: w.scene.test_density,
        ),
        Command(
            "edit test",
            "Edit the test density",
            "Shift+T",
            lambda w: changes.toggle_editing(w.document),
            lambda w: w.document.editing != "density",
            lambda w: w.scene.test_density,
        ),
        Command(
            "hole",
            "Cut a hole in R",
            "H",
            lambda w: changes.toggle_hole(w.document),
            lambda w: w.scene.hole,
            lambda w: w.scene.game.dims == 2,
        ),
        _tool("place", "Place samples by hand", "P"),
        Command(
            "unplace",
            "Remove placed samples",
            "Shift+P",
            lambda w: w.document.edit(placed=()),
            enabled=lambda w: w.scene.placed,
        ),
    ],
    "&Density": [
        _tool("shape", "Shape", "S"),
        _shaping("add gaussian", "Add a bell", "Shift+G", lambda tool: tool.add("gaussian")),
        _shaping("add box", "Add a box", "Shift+B", lambda tool: tool.add("box")),
        _shaping("add points", "Add a point mass", "Shift+M", lambda tool: tool.add("points")),
        _shaping("remove", "Remove the part", "Del Backspace", ShapeTool.remove),
        _shaping("heavier", "More weight", "M", lambda tool: tool.scale_weight(1.25)),
        _shaping("lighter", "Less weight", "Shift+L", lambda tool: tool.scale_weight(0.8)),
        _shaping("tilt up", "Tilt up", "Ctrl+Shift+Right", lambda tool: tool.tilt(0.1)),
        _shaping("tilt down", "Tilt down", "Ctrl+Shift+Left", lambda tool: tool.tilt(-0.1)),
        None,
        _tool("paint", "Paint", "A"),
        _tool("erase", "Erase", "X"),
        Command(
            "larger brush",
            "Larger brush",
            "]",
            lambda w: w.painter.resize_brush(1),
            enabled=_painting,
        ),
        Command(
            "smaller brush",
            "Smaller brush",
            "[",
            lambda w: w.painter.resize_brush(-1),
            enabled=_painting,
        ),
        Command(
            "afresh", "Paint afresh", "Shift+A", lambda w: w.painter.clear(), enabled=_painting
        ),
    ],
    "&Play": [
        Safe("play", "Play or pause", "Space", lambda w: w.player.toggle()),
        Safe("step", "One sample more", "Right", lambda w: w.player.step(1)),
        Safe("step back", "One sample fewer", "Left", lambda w: w.player.step(-1)),
        Safe("restart", "Back to no samples", "Home", lambda w: w.player.go_to(0)),
        Safe(
            "to bound",
            "Jump to the bound",
            "End",
            lambda w: w.player.to_bound(),
            enabled=lambda w: w.player.bound,
        ),
        Safe("faster", "Faster", "Up", lambda w: w.player.shift_speed(1)),
        Safe("slower", "Slower", "Down", lambda w: w.player.shift_speed(-1)),
        None,
        Command("new run", "New run", "R", lambda w: w.document.look(run=w.scene.next_run())),
        Command("failed run", "Next failed run", "F", lambda w: w.pick_run("failed")),
        Command("worst run", "Worst run", "W", lambda w: w.pick_run("worst")),
        Command("more runs", "Next number of runs", "Ctrl+R", lambda w: w.results.cycle_runs()),
    ],
    "&View": [
        Command(
            "learner's view",
            "What the learner sees",
            "L",
            lambda w: changes.toggle_mask(w.document),
            lambda w: w.document.mask == LEARNERS_LAYERS,
        ),
        _layer("test", "Test it", "T"),
        None,
        *(
            _layer(name, text, str(number % 10) if number <= 10 else "Shift+R")
            for number, (name, text) in enumerate(STAGES["rectangle"].layer_names.items(), 1)
        ),
        _layer("chain", "Every link of the proof", "Shift+C"),
        None,
        Safe("zoom in", "Zoom in", "Z", lambda w: w.stage.zoom(0.5)),
        Safe("zoom out", "Zoom out", "Shift+Z", lambda w: w.stage.zoom(2)),
        Safe(
            "unzoom",
            "Reset the zoom",
            "Ctrl+0",
            lambda w: w.document.look(view=None),
            enabled=lambda w: w.scene.view,
        ),
        None,
        Command("run panel", "This run", "Ctrl+3"),
        Command("runs panel", "Many runs", "Ctrl+4"),
        Command("failure panel", "Chance of failure", "Ctrl+5"),
        Command("layers panel", "More layers", "Ctrl+6"),
        Command(
            "next figure",
            "Enlarge the next chart",
            "G",
            lambda w: w.next_figure(),
            enabled=lambda w: not _in_lesson(w),
        ),
        Safe(
            "dark",
            "Dark theme",
            "Ctrl+D",
            lambda w: w.set_theme("light" if w.theme.name == "dark" else "dark"),
            lambda w: w.theme.name == "dark",
        ),
    ],
    "&Teach": [
        Safe("present", "Present", "F5 Shift+F5", lambda w: w.presenter.present()),
        "Present on",
        "Lessons",
        Safe("forward", "Forward", "PgDown", lambda w: w.presenter.turn(1)),
        Safe("back", "Back", "PgUp", lambda w: w.presenter.turn(-1)),
        Safe(
            "blank",
            "Blank the screen",
            "B .",
            lambda w: w.presenter.toggle_blank(),
            enabled=_presenting,
        ),
        Safe(
            "controls",
            "Show or hide the controls",
            "C",
            lambda w: w.presenter.toggle_controls(),
            enabled=_presenting,
        ),
        Safe("larger", "Larger type", "Ctrl++ Ctrl+=", lambda w: w.presenter.scale_type(1.1)),
        Safe("smaller", "Smaller type", "Ctrl+-", lambda w: w.presenter.scale_type(1 / 1.1)),
        Safe("leave", "Leave", "Esc", lambda w: w.leave()),
        None,
        Safe("guess", "Beat the learner", "Ctrl+G", lambda w: w.start_guessing()),
        Safe("reveal", "Reveal the target", "V", lambda w: w.reveal(), enabled=lambda w: w.hiding),
    ],
    "&Help": [
        Safe(
            "keys",
            "Keys",
            "? F1",
            lambda w: dialogs.show_keys(w, w.menus.actions, large=_presenting(w)),
        ),
        Safe("about", "About PAC Lab", "Shift+F1", lambda w: dialogs.about(w)),
    ],
}
COMMANDS = [entry for menu in MENUS.values() for entry in menu if isinstance(entry, Command)]
