"""`make bench`: each speed target beside its baseline, as Markdown tables.

Name sections to run only those, as in `python -m tests.benchmarks drag export`.
"""

import sys

from . import batch, classes, files, freezes, window

SECTIONS = {
    "drag": window.drag_against_alternatives,
    "live": window.live_histogram,
    "histogram": window.histogram_against_matplotlib,
    "window": window.targets,
    "shapes": window.each_class,
    "noise": window.noise_and_shattering,
    "freezes": freezes.longest_blocks,
    "lessons": window.lessons,
    "sweep": window.sweep,
    "trials": batch.against_numpy,
    "classes": classes.against_scripts,
    "homework": classes.homework_sweeps,
    "library": batch.sweep,
    "start": files.start_up,
    "export": files.export,
    "import": files.tables,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        print(f"\n### {SECTIONS[name].__doc__}\n", flush=True)
        for number, cells in enumerate(SECTIONS[name]()):
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
            if not number:
                print("| --- " * len(cells) + "|")
