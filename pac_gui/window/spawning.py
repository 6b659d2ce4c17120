"""Starting a process that serves the window over a pipe."""

import multiprocessing
from collections.abc import Callable
from typing import Any

CONTEXT = multiprocessing.get_context("spawn")  # a fork would copy Qt's state


def spawn(serve: Callable[[Any, Any], None], shared: Any) -> tuple[Any, Any]:
    """The process and our end of its pipe. `serve` gets the other end, and the shared memory."""
    ours, theirs = CONTEXT.Pipe()
    process = CONTEXT.Process(target=serve, args=(theirs, shared), daemon=True)
    process.start()
    theirs.close()
    return process, ours
