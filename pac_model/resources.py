"""In a checkout, this stands for the `resources` folder, which a wheel holds in its place."""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "resources")]
