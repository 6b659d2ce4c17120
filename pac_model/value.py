"""A base for frozen dataclasses that cache what they derive."""

import dataclasses
from typing import Any


@dataclasses.dataclass(frozen=True)
class Value:
    def __getstate__(self) -> dict[str, Any]:
        """Pickle the fields alone: what is cached is large, and holds functions."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
