"""Every command, declared once: the menus, shortcuts, buttons and list of keys come from here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

from pac_model.concepts import CLASSES, concept_class

from ..figures import FIGURES
from ..figures.stages import stage_for
from ..figures.stages.stage import LAYER_NAMES
from . import authoring, editing, keyboard, modes, playback, shattering, teaching
from .state import MODES, Change, Workspace
from .tools import parts, pens, tool_of
from .tools.tool import NUDGE, Lens

Ask = Callable[[Workspace], object]


@dataclass(frozen=True)
class Command:
    """`keys` are separated by spaces. A command with no `change` needs a window, which runs it."""

    name: str
    text: str
    keys: str
    change: Change | None = None
    checked: Ask | None = None
    enabled: Ask | None = None
    #: By default not while the target is hidden, since most commands could give it away.
    modes: frozenset[str] = MODES - {"guessing"}
    #: Its keys on a slide, where the usual ones mean what they do in other slide programs.
    on_slides: str | None = None

    def keys_in(self, space: Workspace) -> list[str]:
        slides = space.teaching and not space.editing and self.on_slides is not None
        return keyboard.offered(((self.on_slides or "") if slides else self.keys).split())

    def allowed(self, space: Workspace) -> bool:
        return space.mode.name in self.modes and (not self.enabled or bool(self.enabled(space)))


Always = partial(Command, modes=MODES)
#: A name is a submenu that is filled when it opens, and None is a separator.
Entry = Command | str | None
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}


def _concept(number: int, name: str) -> Command:
    first = f"Ctrl+{number}" * (number <= 2)  # the panels have Ctrl+3 onward
    keys, change = f"{first} Alt+{number}", partial(shattering.choose_class, concept=name)
    return Always(
        name,
        concept_class(name).title,
        keys,
        change,
        lambda s: shattering.named_class(s) == name,
        on_slides=first,
    )


def _layer(name: str, text: str, keys: str) -> Command:
    def drawn(space: Workspace) -> bool:
        absent = name in LAYER_NAMES and name not in stage_for(space.scene).layer_names
        return _sampled(space) and not absent and (name != "rows" or space.scene.from_table)

    change = partial(editing.toggle_layer, layer=name)
    other = f"Alt+{keys}" if keys.isdigit() else None
    return Command(
        name, text, keys, change, lambda s: name in s.scene.layers, drawn, on_slides=other
    )


def _nudge(verb: str, modifier: str, arrow: str) -> Command:
    def change(space: Workspace) -> Workspace:
        lens = Lens.for_keys(space)
        by = tuple(
            way * NUDGE * span for way, span in zip(_ARROWS[arrow], lens.view.size, strict=True)
        )
        return tool_of(space).nudge(space, by, lens, resize=verb == "Resize")

    text = f"{verb} {arrow.lower()}"
    return Always(text.lower(), text, f"{modifier}+{arrow}", change)


def _apply(space: Workspace) -> Workspace:
    return tool_of(space).apply(space, Lens.for_keys(space))


def _sampled(space: Workspace) -> bool:
    return not space.scene.labelling


def _tool(name: str, text: str, keys: str) -> Command:
    change = partial(modes.toggle_tool, tool=name)
    return Command(name, text, keys, change, lambda s: s.tool == name, _sampled)


def _panel(name: str, text: str, keys: str) -> Command:
    def change(space: Workspace) -> Workspace:
        other = {"by-m panel": "by-k panel", "by-k panel": "by-m panel"}.get(name)  # for room
        return space.replace(panels=space.panels - {other} ^ {name})

    return Command(name, text, keys, change, lambda s: name in s.panels)


def _chance(name: str, symbol: str, key: str) -> list[Entry]:
    step = partial(editing.step_chance, name=name)
    return [
        Always(f"lower {name}", f"Lower {symbol}", key, partial(step, way=-1)),
        Always(f"raise {name}", f"Raise {symbol}", f"Shift+{key}", partial(step, way=1)),
    ]


def _marker(name: str, keys: str) -> Command:
    change = partial(teaching.toggle_marker, marker=name)
    return Always(name, name.title(), keys, change, lambda s: s.marker == name, _on_show)


def _is_blank(space: Workspace) -> bool:
    return bool(space.presentation and space.presentation.blank)


def _on_show(space: Workspace) -> bool:
    return bool(space.presentation) or space.mode.name == "teaching"


def _sampling(name: str, text: str, keys: str, on_slides: str, change: Change) -> Command:
    def enabled(space: Workspace) -> bool:
        return _sampled(space) and (name != "to bound" or bool(playback.bound(space)))

    return Always(name, text, keys, change, enabled=enabled, on_slides=on_slides)


def _undos(space: Workspace) -> bool:
    return bool(editing.history(space).undos)


def _redos(space: Workspace) -> bool:
    return bool(editing.history(space).redos)


def _remove(space: Workspace) -> Workspace:
    return tool_of(space).remove(space)


def _set(**changes: object) -> Change:
    return lambda space: space.replace(**changes)


def _switch(name: str, text: str, keys: str, field: str, enabled: Ask = bool) -> Command:
    def change(space: Workspace) -> Workspace:
        return space.replace(**{field: not getattr(space, field)}, hold=None)

    return Command(name, text, keys, change, lambda s: getattr(s, field) and enabled(s), enabled)


def _step(field: str, choices: Sequence[object], steps: int) -> Change:
    return lambda s: s.replace(**{field: editing.beside(choices, getattr(s, field), steps)})


def _next(field: str, choices: Collection[object]) -> Change:
    return lambda space: space.replace(**{field: editing.after(choices, getattr(space, field))})


ONWARD, BACKWARD = "Right Down Space PgDown", "Left Up PgUp Backspace"
_BROWSING = frozenset({"teaching", "overview"})
THEMES, _SHIFTED = ("light", "dark"), attrgetter("scene.test_density")
Holed = partial(Command, enabled=lambda s: s.scene.concept_class.holed)
Placed = partial(Command, enabled=lambda s: s.scene.placed and _sampled(s))
Applicable = partial(Command, enabled=lambda s: tool_of(s).can_apply(s))
Addable = partial(Always, enabled=lambda s: tool_of(s).can_add(s))
WithK = partial(Command, enabled=editing.has_k)
Labelled = partial(Command, enabled=lambda s: s.scene.labelling)
Removable = partial(Always, enabled=lambda s: tool_of(s).can_remove(s))
Zoomed = partial(Always, enabled=lambda s: s.scene.view)
_OFF_SLIDES = frozenset({"exploring", "revealed"})
OffSlides = partial(Command, modes=_OFF_SLIDES)
Shaping = partial(Command, enabled=lambda s: s.tool == "shape")
Painting = partial(Command, enabled=lambda s: s.tool in ("paint", "erase"))
OnSlides = partial(Command, keys="", modes=frozenset({"teaching"}))
InLesson = partial(Command, modes=frozenset({"teaching", "editing"}))
InEditor = partial(Command, modes=frozenset({"editing"}))
Anywhere = partial(Command, modes=MODES | {"overview"})
Presenting = partial(Always, enabled=lambda s: s.presentation)

MENUS: dict[str, list[Entry]] = {
    "&File": [
        Always("open", "Open…", "Ctrl+O"),
        "Scenes",
        "Recent files",
        Always("import", "Import data…", "Ctrl+I"),
        None,
        Command("save", "Save", "Ctrl+S"),
        Command("save as", "Save as…", "Ctrl+Shift+S"),
        Command("export", "Export the figure…", "Ctrl+E"),
        InLesson("handout", "Export the lesson…", "Ctrl+Shift+E"),
        None,
        Anywhere("quit", "Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        Command("undo", "Undo", "Ctrl+Z", editing.undo, enabled=_undos),
        Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", editing.redo, enabled=_redos),
        None,
        Always("copy", "Copy the figure", "Ctrl+C"),
        Always("paste", "Paste a table…", "Ctrl+V"),
        Command("labels", "Title and axis labels…", "F2 Ctrl+Shift+T"),
        None,
        *(_nudge("Move", "Ctrl", arrow) for arrow in _ARROWS),
        *(_nudge("Resize", "Shift", arrow) for arrow in _ARROWS),
        Always("select next", "Select the next", "J", lambda s: s.replace(selected=s.selected + 1)),
        Addable("add piece", "Add a piece", "I", lambda s: tool_of(s).add(s)),
        Removable(
            "remove",
            "Remove the selected",
            "Del Backspace",
            _remove,
            on_slides="Del Shift+Backspace",
        ),
        Applicable("apply", "Paint, place or flip", "K", _apply),
    ],
    "&Scene": [
        *(_concept(number, name) for number, name in enumerate(CLASSES, 1)),
        None,
        *_chance("epsilon", "ε", "E"),
        *_chance("delta", "δ", "D"),
        WithK("lower k", "Lower k", "U", partial(editing.step_k, way=-1)),
        WithK("raise k", "Raise k", "Shift+U", partial(editing.step_k, way=1)),
        Command("next density", "Next density", "N", editing.next_density),
        Command("next learner", "Next learner", "Ctrl+L", editing.next_learner),
        Command(
            "next hypotheses", "Next class of hypotheses", "Ctrl+Shift+L", editing.next_hypotheses
        ),
        Command(
            "fewest",
            "Fewest mistakes",
            "Shift+F",
            editing.make_fewest_mistakes,
            enabled=editing.fewest_mistakes,
        ),
        OffSlides("open learner", "Open a learner…", "Ctrl+Shift+O"),
        OffSlides("new learner", "New learner…", "Ctrl+Shift+N"),
        Command(
            "stop learner",
            "Stop your learner, or run it again",
            "Ctrl+K",
            enabled=lambda s: s.sheet.uses_own,
        ),
        None,
        _panel("assumptions", "Break an assumption", "Ctrl+B"),
        Command("shift", "Test on another density", "Ctrl+T", editing.toggle_shift, _SHIFTED),
        _switch("edit test", "Edit the test density", "Shift+T", "edits_test", _SHIFTED),
        Holed("hole", "Cut a hole in R", "H", editing.toggle_hole, lambda s: s.scene.hole),
        _tool("place", "Place samples by hand", "P"),
        Placed("unplace", "Remove placed samples", "Shift+P", lambda s: s.edited(placed=())),
    ],
    "&Density": [
        _tool("shape", "Shape", "S"),
        Shaping("add gaussian", "Add a bell", "Shift+G", lambda s: parts.add(s, "gaussian")),
        Shaping("add box", "Add a box", "Shift+B", lambda s: parts.add(s, "box")),
        Shaping("add points", "Add a point mass", "Shift+M", lambda s: parts.add(s, "points")),
        Shaping("heavier", "More weight", "M", lambda s: parts.scale_weight(s, 1.25)),
        Shaping("lighter", "Less weight", "Shift+L", lambda s: parts.scale_weight(s, 0.8)),
        Shaping("tilt up", "Tilt up", "Ctrl+Shift+Right", lambda s: parts.tilt(s, 0.1)),
        Shaping("tilt down", "Tilt down", "Ctrl+Shift+Left", lambda s: parts.tilt(s, -0.1)),
        None,
        _tool("paint", "Paint", "A"),
        _tool("erase", "Erase", "X"),
        Painting("larger brush", "Larger brush", "]", _step("brush", pens.BRUSHES, 1)),
        Painting("smaller brush", "Smaller brush", "[", _step("brush", pens.BRUSHES, -1)),
        Painting("afresh", "Paint afresh", "Shift+A", pens.afresh),
    ],
    "&Play": [
        _sampling("play", "Play or pause", "Space", "Shift+Space", playback.toggle),
        _sampling("step", "One sample more", "Right", "+ =", lambda s: playback.step(s, 1)),
        _sampling("step back", "One sample fewer", "Left", "-", lambda s: playback.step(s, -1)),
        _sampling(
            "restart",
            "Back to no samples",
            "Home Alt+Left",
            "Shift+Home Alt+Left",
            partial(playback.go_to, m=0),
        ),
        _sampling(
            "to bound",
            "Jump to the bound",
            "End Alt+Right",
            "Shift+End Alt+Right",
            playback.to_bound,
        ),
        _sampling("faster", "Faster", "Up", "Alt+Up", _step("speed", playback.SPEEDS, 1)),
        _sampling("slower", "Slower", "Down", "Alt+Down", _step("speed", playback.SPEEDS, -1)),
        None,
        Command("new run", "New run", "R", lambda s: s.looking(run=s.scene.next_run())),
        Command("failed run", "Next failed run", "F", _set(picking="failed", playing=False)),
        Command("worst run", "Worst run", "W", _set(picking="worst", playing=False)),
        Command("more runs", "Next number of runs", "Ctrl+R", _next("runs", playback.RUN_COUNTS)),
    ],
    "&View": [
        _switch("learner's view", "What the learner sees", "L", "learners_view", _sampled),
        _layer("test", "Test it", "T"),
        None,
        *map(_layer, LAYER_NAMES, LAYER_NAMES.values(), [*"1234567890", "Shift+R"]),
        _layer("chain", "Every link of the proof", "Shift+C"),
        None,
        Always("zoom in", "Zoom in", "Z", lambda s: editing.zoom(s, 0.5)),
        Always("zoom out", "Zoom out", "Shift+Z", lambda s: editing.zoom(s, 2)),
        Zoomed("unzoom", "Reset the zoom", "Ctrl+0", lambda s: s.looking(view=None)),
        None,
        _panel("run panel", "This run", "Ctrl+3"),
        _panel("runs panel", "Many runs", "Ctrl+4"),
        _panel("failure panel", "Chance of failure", "Ctrl+5"),
        _panel("layers panel", "More layers", "Ctrl+6"),
        _panel("by-m panel", FIGURES["by-m"], "Ctrl+7"),
        replace(_panel("by-k panel", FIGURES["by-k"], "Ctrl+8"), enabled=editing.has_k),
        OffSlides(
            "next figure",
            "Enlarge the next chart",
            "G",
            editing.next_figure,
            modes=_OFF_SLIDES | {"shattering"},
        ),
        Always("dark", "Dark theme", "Ctrl+D", _next("theme", THEMES), lambda s: s.theme == "dark"),
    ],
    "&Teach": [
        Always("present", "Present", "F5 Shift+F5 Ctrl+Shift+P", modes.present),
        "Present on",
        "Lessons",
        None,
        Always(
            "forward",
            "Forward",
            "PgDown Ctrl+Shift+Down",
            partial(teaching.turn, way=1),
            on_slides=ONWARD,
        ),
        Always(
            "back", "Back", "PgUp Ctrl+Shift+Up", partial(teaching.turn, way=-1), on_slides=BACKWARD
        ),
        OnSlides(
            "first",
            "First slide",
            change=partial(teaching.to_end, way=-1),
            on_slides="Home Ctrl+Shift+Up",
        ),
        OnSlides(
            "last",
            "Last slide",
            change=partial(teaching.to_end, way=1),
            on_slides="End Ctrl+Shift+Down",
        ),
        Command("overview", "All slides", "O", teaching.toggle_overview, modes=_BROWSING),
        None,
        _marker("pen", "Ctrl+P"),
        _marker("spotlight", "Q"),
        Always(
            "erase ink",
            "Erase the pen's marks",
            "Shift+X",
            teaching.erase,
            None,
            lambda s: s.strokes,
        ),
        Presenting("blank", "Blank the screen", "B .", modes.toggle_blank, _is_blank),
        Presenting("controls", "Show or hide the controls", "C", modes.toggle_controls),
        Always("larger", "Larger type", "Ctrl++ Ctrl+=", lambda s: modes.scale_type(s, 1.1)),
        Always("smaller", "Smaller type", "Ctrl+-", lambda s: modes.scale_type(s, 1 / 1.1)),
        Always("motion", "Motion", "Ctrl+Shift+M", teaching.toggle_motion, lambda s: s.moves),
        Anywhere("leave", "Leave", "Esc", modes.leave),
        None,
        Always("guess", "Beat the learner", "Ctrl+G", modes.start_guessing),
        Command("reveal", "Reveal the target", "V", modes.reveal, modes=frozenset({"guessing"})),
        None,
        Command(
            "shatter", "Shatter points", "Shift+S", shattering.toggle, lambda s: s.scene.labelling
        ),
        Labelled("shattered set", "Show a shattered set", "Y", shattering.show_shattered),
    ],
    "&Lesson": [
        Command("add slide", "Add as a slide", "Ctrl+M Ctrl+Shift+A", authoring.add_slide),
        Command(
            "edit",
            "Edit the lesson",
            "F4 Ctrl+Shift+K",
            authoring.toggle,
            lambda s: s.editing,
            lambda s: s.book,
        ),
        Command("new lesson", "New lesson", "Ctrl+N"),
        None,
        InEditor("add click", "Add a click", "Ctrl+Return", authoring.add_click),
        InEditor("duplicate", "Duplicate the slide", "Ctrl+Shift+D", authoring.duplicate),
        InEditor(
            "delete",
            "Delete",
            "Ctrl+Shift+Del Ctrl+Shift+Backspace",
            authoring.delete,
            None,
            authoring.can_delete,
        ),
        InEditor("slide up", "Move up", "Alt+Up", partial(authoring.shift, way=-1), on_slides=""),
        InEditor(
            "slide down", "Move down", "Alt+Down", partial(authoring.shift, way=1), on_slides=""
        ),
        InEditor("own scene", "Use the scene I was exploring", "Ctrl+U", authoring.take_own_scene),
    ],
    "&Help": [
        Always("keys", "Keys", "? F1"),
        Always("about", "About PAC Lab", "Shift+F1 Ctrl+Shift+I"),
    ],
}
COMMANDS = [entry for menu in MENUS.values() for entry in menu if isinstance(entry, Command)]
#: A slide's number and Enter, which are in no menu.
COMMANDS += [
    OnSlides("enter", "Go to the slide", change=teaching.enter, on_slides="Return Enter"),
    *(
        OnSlides(str(n), str(n), change=partial(teaching.type_digit, digit=n), on_slides=str(n))
        for n in range(10)
    ),
]
