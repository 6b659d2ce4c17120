"""A learner in a Python file. Reading the file runs nothing; the first call does."""

from __future__ import annotations

import linecache
import random
import sys
import traceback
import types
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..limits import InputError
from .disk import about, decode, read_bytes

MODULE = "own_learner"


@dataclass(frozen=True)
class LearnerFile:
    """It holds the code as it was read, so that a picture and its export come from the same."""

    path: Path
    source: str = field(repr=False)

    @staticmethod
    def read(path: str | Path) -> LearnerFile:
        with about(path):
            return LearnerFile(Path(path).absolute(), decode(read_bytes(Path(path)) or b"\n"))

    def load(self) -> Callable[..., Any]:
        with self._blamed():
            return _loaded(self)

    def __call__(self, points: Any, labels: Any) -> Any:
        learn, given = self.load(), f"given {len(labels):,} samples, {labels.sum():,} of them +"
        # A learner that draws on the global generators gives the same answer for the same sample.
        random.seed(seed := zlib.crc32(points.tobytes()))
        np.random.seed(seed)
        try:
            answer = self._guarded(learn, points, labels)
        except InputError as error:
            raise InputError(f"{error} ({given})") from None
        predict = getattr(answer, "predict", answer)
        return partial(self._guarded, predict) if callable(predict) else answer

    def _guarded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._blamed():
            return function(*arguments)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        """Turn whatever the code raises into a message with its own line."""
        try:
            with redirect_stdout(sys.stderr):  # or a print would spoil a command's JSON
                yield
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb(error.__traceback__)
            own = [line for frame, line in frames if frame.f_code.co_filename == str(self.path)]
            cause = f"{type(error).__name__}: {error}".removeprefix("InputError: ")
            if isinstance(error, SyntaxError) and error.filename == str(self.path):
                own, cause = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
            where = self.path.name
            if own:
                code = "".join(self.source.splitlines()[own[-1] - 1 : own[-1]]).strip()
                where += f", line {own[-1]}: `{code[:120]}`"
            raise InputError(f"{where}: {' '.join(cause.split())[:300]}") from None


@lru_cache(maxsize=1)
def _loaded(file: LearnerFile) -> Callable[..., Any]:
    module = sys.modules[MODULE] = types.ModuleType(MODULE)
    module.__file__ = name = str(file.path)
    linecache.cache[name] = len(file.source), None, file.source.splitlines(keepends=True), name
    if str(file.path.parent) not in sys.path:
        sys.path.append(str(file.path.parent))  # for the user's other files
    exec(compile(file.source, name, "exec"), vars(module))
    learn = vars(module).get("learn")
    if not callable(learn):
        raise InputError("it must define learn(points, labels)")
    return partial(learn)
