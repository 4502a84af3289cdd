"""Chooses how to draw a board within the width of a page.

A picture is never shrunk to fit. It gives up the names on its links, then its weaker links, and then its layers.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from eventbook.output.layout.boards import Board, Link, Pair
from eventbook.output.layout.engine import Direction, Drawing, layered, passes_a_card, wrapped

_WIDTHS = (1380, 1080, 740)  # the article on a desktop without and with a side bar, and on a tablet
_TALLEST = 1100
_MOST_NAMED_LINKS, _MOST_LINKS = 24, 36


def drawings(board: Board) -> list[Drawing]:
    """Gives the best drawing for each width of page, widest first. The script picks one."""
    if not board.cards:
        return []
    if board.is_flow:
        return [layered(board, board.links, "topbottom")]
    ways = list(_ways(board))
    drawn = cache(lambda way: layered(board, *ways[way]))
    found: list[Drawing] = []
    for width in _WIDTHS:
        if not found or found[-1]["width"] > width:
            best = next((one for one in map(drawn, range(len(ways))) if _will_do(one, width)), None)
            found.append(best or wrapped(board, ways[-1][0], drawn(len(ways) - 1), width))
    return found


def _will_do(drawing: Drawing, width: int) -> bool:
    """A link that runs behind a card would read as that card's own."""
    return drawing["width"] <= width and drawing["height"] <= _TALLEST and not passes_a_card(drawing)


def _ways(board: Board) -> Iterator[tuple[Mapping[Pair, Link], Direction]]:
    """Yields the ways to draw it, the most telling first. The last one runs downward, without labels."""
    bare = {pair: Link(link.weight, []) for pair, link in board.links.items()}
    choices = [board.links] if len(board.links) <= _MOST_NAMED_LINKS else []
    for links in (*choices, bare if len(bare) <= _MOST_LINKS else _strongest(bare, board.outside)):
        yield links, "leftright"
        yield links, "topbottom"


def _strongest(links: Mapping[Pair, Link], outside: frozenset[str]) -> dict[Pair, Link]:
    """Keeps the strongest link of each card, and then the strongest of the rest. A domain's inner links come first."""
    ranked = sorted(links, key=lambda pair: (not outside.isdisjoint(pair), -links[pair].weight, pair))
    first = {card: pair for pair in reversed(ranked) for card in pair if pair[0] != pair[1]}
    count = max(len(first), _MOST_LINKS if outside else _MOST_NAMED_LINKS)
    return {pair: links[pair] for pair in sorted(list(dict.fromkeys([*first.values(), *ranked]))[:count])}
