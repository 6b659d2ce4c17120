"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import io
import os
import sys
from collections.abc import Sequence

import click

from pac_model.limits import InputError

from .commands import pac_lab


def main(arguments: Sequence[str] | None = None) -> int:
    windowed = sys.stdout is None or sys.stderr is None  # such a launch on Windows has neither
    if windowed:
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal keeps its own encoding, even one that lacks ε.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        return int(pac_lab.main(arguments, "pac-lab", standalone_mode=False) or 0)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"pac-lab: {' '.join(message.split())}", err=True)
        if windowed:
            from ..window.app import complain

            complain(message)
        return 2
    except click.Abort:
        click.echo("pac-lab: stopped", err=True)
        return 130
