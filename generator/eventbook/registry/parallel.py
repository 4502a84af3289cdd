"""A registry answers about one subject at a time, so several questions are asked at once."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from eventbook.model import progress

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
_QUESTIONS_AT_ONCE = 8


def for_each(ask: Callable[[_Item], _Answer], items: Sequence[_Item], label: str) -> list[_Answer]:
    """Unlike an executor's, this pool's threads do not hold up an interrupted run while they wait to try again."""
    with ThreadPool(_QUESTIONS_AT_ONCE) as pool:
        return list(progress.over(pool.imap(ask, items), label, len(items)))
