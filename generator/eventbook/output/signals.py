"""Lets a command remove its temporary folders when it is told to end, or its terminal closes."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_ENDINGS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]  # Windows has no SIGHUP


@contextmanager
def on_ending(handler: Any) -> Iterator[None]:
    """Sets the handler of each signal that asks for an end. One that is ignored, as under `nohup`, stays so."""
    heeded = [one for one in _ENDINGS if signal.getsignal(one) is not signal.SIG_IGN]
    before = {one: signal.signal(one, handler) for one in heeded}
    try:
        yield
    finally:
        for one, earlier in before.items():
            signal.signal(one, earlier)
