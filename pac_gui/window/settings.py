"""What is remembered between starts. A damaged value is simply the default."""

import json
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QSettings

T = TypeVar("T")


class Settings:
    def __init__(self, home: Path) -> None:
        self._store = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: T) -> T:
        try:
            value = json.loads(str(self._store.value(key)))
        except (ValueError, RecursionError):
            return default
        return value if type(value) is type(default) else default

    def put(self, key: str, value: Any) -> None:
        self._store.setValue(key, json.dumps(value))
        self._store.sync()
