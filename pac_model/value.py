"""A base for frozen dataclasses that cache what they derive."""

import dataclasses
from typing import Any, Self


@dataclasses.dataclass(frozen=True)
class Value:
    def __getstate__(self) -> dict[str, Any]:
        """Pickle the fields alone: what is cached is large, and holds functions."""
        own = vars(self)
        return {name: own[name] for name in self.__dataclass_fields__ if name in own}

    def _unchecked(self, changes: dict[str, Any]) -> Self:
        """A copy with these fields changed, in a fifth of the time of `dataclasses.replace`."""
        if unknown := changes.keys() - self.__dataclass_fields__.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)!r}")
        made = object.__new__(type(self))
        vars(made).update(self.__getstate__(), **changes)
        return made
