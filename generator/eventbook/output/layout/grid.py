"""Seats cards in a grid, for a board whose layers are too long for a page."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from eventbook.output.layout.boards import Pair

_ROUNDS = 8

Seat = tuple[int, int]
"""Gives a column and a row."""


def seats(order: Sequence[str], links: Iterable[Pair], columns: int) -> dict[str, Seat]:
    """Fills the columns in order, and then swaps two cards wherever that shortens their links."""
    rows = -(-len(order) // columns)
    seat = {name: divmod(index, rows) for index, name in enumerate(order)}
    neighbours: dict[str, list[str]] = {name: [] for name in order}
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)

    def length(names: Pair) -> int:
        ends = ((seat[name], seat[other]) for name in names for other in neighbours[name])
        return sum((x - other_x) ** 2 + (y - other_y) ** 2 for (x, y), (other_x, other_y) in ends)

    for _ in range(_ROUNDS):
        at_first = seat.copy()
        for one, other in combinations(order, 2):
            before = length((one, other))
            seat[one], seat[other] = seat[other], seat[one]
            if length((one, other)) >= before:
                seat[one], seat[other] = seat[other], seat[one]
        if seat == at_first:
            break
    return seat
