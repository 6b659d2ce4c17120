"""The commands of `pac-lab`."""

import gc
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import pac_model
from pac_model.files.disk import about, keep_apart, write_csv
from pac_model.limits import InputError

from ..export.options import SUFFIXES, Options, length, slide_range
from ..figures import FIGURES
from . import shared
from .shared import FILE, one_of, progress_bar, report


class _WindowByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and (args[0] in self.commands or args[0] in ("--help", "-h", "--version"))
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(cls=_WindowByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(pac_model.__version__, prog_name="PAC Lab", message="%(prog)s %(version)s")
def pac_lab() -> None:
    """See PAC learning at work.

    With no command, `pac-lab [SCENE | LESSON] [--present] [--theme light|dark]` opens the window.
    SCENE is a scene file, an exported figure, or a name that `pac-lab scenes` lists.
    """


@pac_lab.command("open")
@click.argument("source", metavar="[SCENE | LESSON]", required=False)
@click.option("--present", is_flag=True, help="Start in full screen.")
@click.option("--theme", type=one_of("light", "dark"))
@shared.overrides
def open_window(source: str | None, present: bool, theme: str | None, **changes: Any) -> int:
    """Open the window (the default)."""
    gc.disable()  # nothing that start-up makes is garbage; `launch` turns collection back on
    from ..window.display import require_display
    from ..workspace.on_disk import OnDisk

    file = OnDisk.now(Path(source)) if source and os.path.isfile(source) else None
    found = shared.opened(source, changes)
    require_display()
    from ..window.app import launch

    return launch(found, file, theme=theme, present=present)


@pac_lab.command()
@shared.as_json
def scenes(as_json: bool) -> None:
    """List the built-in scenes and lessons."""
    from ..sources import catalogue

    fields, lines = {}, []
    for folder in ("scenes", "lessons"):
        fields[folder] = {name: title for name, (title, _) in catalogue(folder).items()}
        lines += [("", f"{folder.title()}:"), *((f"  {n}", t) for n, t in fields[folder].items())]
    report(fields, lines, as_json=as_json)


@pac_lab.command()
@click.argument("concept")
@shared.chances
@shared.as_json
def bound(concept: str, as_json: bool, **given: Any) -> None:
    """From any two of ε, δ and m, find the third. CONCEPT is a class, such as rectangle."""
    found = pac_model.bound(concept, **given)
    if found.sample_size is None:
        report(
            asdict(found),
            [("", "No number of samples is enough on every density.")],
            as_json=as_json,
        )
        return
    too_few = f"none: {found.sample_size:,} samples are too few to promise anything"
    chances = {"ε": found.epsilon, "δ": found.delta}
    lines = [(name, too_few if v is None else f"{v:.6g}") for name, v in chances.items()]
    sizes = {
        "samples, by the lecture": found.worst_case and found.sample_size,
        "on the worst density": found.worst_case,
        "for any consistent learner": found.any_consistent,
    }
    lines += [(name, f"{size:,}") for name, size in sizes.items() if size is not None]
    report(asdict(found), lines, as_json=as_json)


@pac_lab.command()
@shared.results
def run(source: str, csv: Path | None, as_json: bool, **changes: Any) -> None:
    """Show one run: its hypothesis, exact error and strips."""
    from ..figures.text import coordinate, count, number, place, run_verdict, share

    scene = shared.scene_of(source, changes, csv)
    one = pac_model.Run(scene)
    if csv:
        columns = [*one.points.tolist(), one.labels.astype(int).tolist()]
        write_csv(csv, [*"xy"[: scene.domain.dims], "label"], columns)
    fields = one.summary()
    size, learned = fields["sample_size"], fields["hypothesis"] or {}
    ends = ", ".join(f"{key} = {value}" for key, value in place(learned, scene.domain).items())
    gap = fields["gap_bound"]
    samples = f"{one.size:,}, of which {one.positives:,} positive and {one.mistakes:,} mistaken"
    lines = [
        ("samples", samples),
        ("hypothesis", ends.replace("'", "") or ("a predictor" if one.hypothesis else "empty")),
        ("error", f"{run_verdict(one)} = {number(scene.epsilon)}"),
        *[("its 95% interval", " to ".join(map(share, one.error_interval)))] * (not one.exact),
        ("false negative", share(one.false_negative)),
        ("false positive", share(one.false_positive)),
        *[("risk", share(one.risk))] * scene.noisy,
        *[("empirical risk", share(one.empirical_risk or 0))] * bool(scene.noisy and one.size),
        *[("bound on their gap", share(gap or 0))] * bool(scene.noisy and gap),
        ("bound", (f"{count(size)} samples. " if size else "") + fields["guarantee"]),
    ]
    for strip, hits in zip(one.strips, one.hits, strict=True):
        told = "none: too little mass"
        if strip.edge is not None:
            edge = coordinate(strip.edge, scene.domain.size[strip.side.axis])
            told = f"edge {edge}, mass {share(strip.mass)}, hits {hits:,}"
        lines.append((f"strip {strip.side.name}", told))
    report(fields, lines, as_json=as_json)


@pac_lab.command()
@shared.results
@click.option("-n", "runs", default=1000, show_default=True, help="The number of runs.")
def trials(source: str, csv: Path | None, as_json: bool, runs: int, **changes: Any) -> None:
    """Count how many of runs 0 to n−1 end above ε."""
    from pac_model.guarantee import guarantee

    from ..figures.charts import runs_sentence

    scene = shared.scene_of(source, changes, csv)
    with progress_bar("Runs") as progress:
        many = pac_model.trials(scene, runs, progress=progress)
    if csv:
        write_csv(csv, ["run", "error"], [range(runs), many.errors.tolist()])
    fields = many.summary()
    numbers = {"mean_error": fields["mean_error"], **fields["probability"]}
    lines = [
        ("failures", f"{many.failures:,} of {runs:,} runs at m = {scene.m:,}"),
        ("share", runs_sentence(many)),
        *((k.replace("_", " "), f"{v:.6g}") for k, v in numbers.items() if v is not None),
        ("", guarantee(scene).reason),
    ]
    report(fields, lines, as_json=as_json)


@pac_lab.command()
@shared.results
@click.option("-n", "runs", type=int, help="Runs to estimate from: 10000, or 400 if fits are slow.")
def curve(source: str, csv: Path | None, as_json: bool, runs: int | None, **changes: Any) -> None:
    """Find the chance of an error above ε against m."""
    scene = shared.scene_of(source, changes, csv)
    with progress_bar("Runs") as progress, about(source):
        found = pac_model.curve(scene, runs, progress)
    if csv:
        write_csv(csv, ["m", "failure"], [found.m.tolist(), found.failure.tolist()])
    method = "exact" if found.exact else f"estimated from {found.runs:,} runs"
    lines = [("m", f"P(error > ε), {method}")]
    for at in range(0, len(found.m), max(1, len(found.m) // 12)):
        seen = found.failure[at] or found.exact
        chance = f"{found.failure[at]:.4g}" if seen else f"under {found.interval([at])[1][0]:.2g}"
        lines.append((f"{found.m[at]:,}", chance))
    report(found.summary() if as_json else {}, [*lines, ("", found.sentence())], as_json=as_json)


@pac_lab.command()
@shared.results
@click.option("--over", type=one_of("m", "k"), required=True, help="What to vary.")
@click.option("--values", type=shared.counts, required=True, metavar="LIST", help="As in 10,20,50.")
@click.option("-n", "runs", default=100, show_default=True, help="The number of runs.")
def sweep(source: str, csv: Path | None, as_json: bool, over: str, runs: int, **given: Any) -> None:
    """Find the mean risk, empirical risk and error at each m or k."""
    from pac_model.sweeps import FIELDS

    values = given.pop("values")
    scene = shared.scene_of(source, given, csv)
    with progress_bar("Runs") as progress, about(source):
        fields = pac_model.sweep(scene, over, values, runs, progress=progress).summary()
    columns = [fields[name] for name in ("values", *FIELDS)]
    if csv:
        write_csv(csv, [over, *FIELDS], columns)
    lines = [(over, "".join(f"{name.replace('_', ' '):<16}" for name in FIELDS).rstrip())]
    for value, *means in zip(*columns, strict=True):
        cells = ("none" if mean is None else f"{mean:.4g}" for mean in means)
        lines.append((f"{value:,}", "".join(f"{cell:<16}" for cell in cells).rstrip()))
    report(fields, lines, as_json=as_json)


@pac_lab.command()
@click.argument("source", metavar="SCENE")
@shared.overrides
@shared.as_json
def shatter(source: str, as_json: bool, **changes: Any) -> None:
    """Count the labellings of the placed points that the hypotheses can realise."""
    scene = shared.scene_of(source, changes, None)
    with about(source):
        fields = pac_model.shatter(scene).summary()
    count, missing = fields["points"], fields["missing"]
    lines = [
        (
            "points",
            f"{count}, {'' if fields['shattered'] else 'not '}shattered"
            if count
            else "none: the scene has no `placed` points",
        ),
        ("labellings", f"{fields['labellings']:,} of {2**count:,}"),
        ("missing", " ".join(missing[:8]) + " …" * (len(missing) > 8) or "none"),
        ("VC dimension", str(fields["vc_dimension"] or "infinite")),
        ("Sauer's bound", f"{fields['sauer']:,}"),
    ]
    report(fields, lines, as_json=as_json)


@pac_lab.command("import")
@click.argument("table", type=FILE)
@click.option("--x", required=True, metavar="COLUMN", help="The column along the x axis.")
@click.option("--y", metavar="COLUMN", help="A second column, for the plane.")
@click.option("-o", "--output", type=FILE, required=True, metavar="SCENE")
@click.option("--concept", metavar="CLASS", default="", help="[default: rectangle or threshold]")
@click.option("--x-label", help="A label in place of the column's name.")
@click.option("--y-label")
@click.option("--sheet", metavar="NAME", help="In place of the first visible sheet with numbers.")
@click.option("--delimiter", type=one_of("tab", "semicolon", "bar", "comma", "space"))
@click.option("--header-row", type=click.IntRange(0), metavar="N", help="0 if there is none.")
@click.option("--decimal", type=one_of("point", "comma"), help="The decimal mark, where unclear.")
@shared.as_json
def import_table(table: Path, x: str, y: str | None, output: Path, **given: Any) -> None:
    """Make a scene whose density is a table's rows. The options correct how it is read."""
    from pac_model import tables
    from pac_model.concepts import concept_class

    keep_apart(output, table)
    delimiter, header_row = tables.DELIMITERS.get(given["delimiter"]), given["header_row"]
    with about(table):
        read = tables.read_table(table, given["sheet"], delimiter)
        wanted = [x] if y is None else [x, y]
        header = read.find_header(wanted) if header_row is None else read.header_in_row(header_row)
        indices = [read.find_column(header, name) for name in wanted]
        columns = tables.read_columns(read, header, indices, given["decimal"])
        labels = [
            given[f"{axis}_label"] or own for axis, own in zip("xy", columns.names, strict=False)
        ]
        if (name := given["concept"]) and (dims := concept_class(name).dims) != len(wanted):
            raise InputError(f"{name} needs {('--x alone', 'both --x and --y')[dims - 1]}")
        scene = tables.scene_of_rows(columns.values, labels, name)
    pac_model.save(scene, output)
    fields = {
        "rows": columns.values.shape[1],
        "left_out": columns.left_out,
        "skipped": columns.skipped,
        "outside_view": scene.mixture.rows_outside(scene.view or scene.domain),
        "columns": columns.names,
    }
    sheet_note = f"Sheet {read.sheet!r}: " if len(read.sheets) > 1 else ""
    told = f"{sheet_note}{columns.report()} Wrote {output}.{tables.view_note(scene)}"
    report(fields, [("", told)], as_json=given["as_json"])


@pac_lab.command()
@click.argument("source", metavar="SCENE|LESSON")
@click.option("-o", "--output", type=FILE, required=True, metavar="FILE", help=" ".join(SUFFIXES))
@click.option("--figure", type=one_of(*FIGURES), default="stage", show_default=True)
@click.option("--width", type=length, default="8cm", metavar="LENGTH", show_default=True)
@click.option("--height", type=length, metavar="LENGTH", help="[default: what suits the figure]")
@click.option("--dpi", default=Options.dpi, show_default=True)
@click.option("--theme", type=one_of("light", "dark", "print"), default="light", show_default=True)
@click.option("--show", multiple=True, metavar="LAYER,…", help="Layers to add.")
@click.option("--hide", multiple=True, metavar="LAYER,…", help="target takes all drawn from it.")
@click.option("--only", multiple=True, metavar="LAYER,…", help="Layers in place of the scene's.")
@click.option("--title", help='A title in place of the scene\'s; "" for none.')
@click.option("--transparent", is_flag=True, help="Leave the background clear.")
@click.option("--no-scene", is_flag=True, help="Keep the scene out of the file's metadata.")
@click.option("-n", "runs", type=int, help="Runs: 1000 in the histogram, 100 for the risks.")
@click.option("--frames", default=Options.frames, show_default=True, help="The most in a film.")
@click.option("--sweep", is_flag=True, help="Start a film with the strips sweeping in.")
@click.option("--clicks", is_flag=True, help="Give a handout a page for each click.")
@click.option("--slides", type=slide_range, metavar="N[-M]", help="Only these slides of a lesson.")
@shared.overrides
@shared.as_json
def export(source: str, output: Path, no_scene: bool, as_json: bool, **given: Any) -> None:
    """Write a figure, a lesson's handout, or a film of either. Lengths are in cm, mm, in or pt."""
    from ..export import write

    show, hide, only = (given.pop(name) for name in ("show", "hide", "only"))
    own = {name: given.pop(name) for name in asdict(Options()) if name in given}
    options = Options(**own, with_scene=not no_scene)
    found = shared.opened(source, given)
    keep_apart(
        output,
        source,
        given["learner"],
        *(() if isinstance(found, pac_model.Scene) else found.files),
    )
    with progress_bar("Export") as progress:
        if isinstance(found, pac_model.Scene):
            if options.clicks or options.slides:
                raise InputError(f"{source}: this is a scene, and only a lesson has slides")
            named = shared.layer_names(show + only)
            found = found.replace(layers=()) if only else found
            scene = found.showing(named, shared.layer_names(hide))
            message = write.export(scene, output, options, progress)
        elif show or hide or only:
            raise InputError(f"{source}: a lesson sets its own layers, so none can be given")
        else:
            message = write.export_lesson(found, output, options, progress)
    report({"file": str(output), "message": message}, [("", message)], as_json=as_json)


@pac_lab.command()
def shortcut() -> None:
    """Add PAC Lab to the desktop's menu."""
    from ..shortcut import add_to_menu

    click.echo(f"Added PAC Lab to {add_to_menu()}.")
