"""Walks two schemas side by side, to each place where a message holds a pair of types in which something was found."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence, Sized
from functools import reduce
from typing import TypeVar

from eventbook.model import limits, paths
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped

Pair = TypeVar("Pair", bound=Hashable)
Way = TypeVar("Way")


def uses(
    root: Pair,
    edges: Callable[[Pair], Sequence[tuple[Sequence[paths.Step], Way, Pair]]],
    found: Callable[[Pair], Sized],
    is_named: Callable[[Pair], bool] = lambda _: True,
) -> Iterator[tuple[Pair, str, tuple[Way, ...]]]:
    """Gives each use with its path and route, as the rows have it: a recursion is not entered.

    Repeats of a named type have a budget, but every pair in which something was found is given at least once.
    """
    pairs = reached([root], lambda pair: (inner for _, _, inner in edges(pair)), _itself)
    if not (marked := list(filter(found, pairs))):
        return
    users = grouped((inner, pair) for pair in pairs for _, _, inner in edges(pair))
    worthwhile = set(reached(marked, lambda pair: users.get(pair, ()), _itself))
    queue: deque[tuple[Pair, str, tuple[Way, ...], frozenset[Pair]]] = deque([(root, "", (), frozenset())])
    seen: set[Pair] = set()
    repeated = 0
    while queue:
        pair, path, route, ancestors = queue.popleft()
        if pair in ancestors:
            continue
        onward = [edge for edge in edges(pair) if edge[2] in worthwhile]
        if pair in seen and is_named(pair):
            repeated += len(onward) + len(found(pair))
            if repeated > limits.REPEATED_FIELDS:
                continue
        seen.add(pair)
        yield pair, path, route
        ancestors |= {pair}
        for steps, way, inner in onward:
            queue.append((inner, reduce(paths.join, steps, path), (*route, way), ancestors))


def _itself(pair: Hashable) -> Hashable:
    return pair
