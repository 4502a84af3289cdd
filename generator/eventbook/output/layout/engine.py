"""Has graphlay place a board's cards and route its links."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

import graphlay

from eventbook.output.layout.boards import Board, Link, Pair, text_width
from eventbook.output.layout.grid import seats

_LABEL_LINE, _WIDEST_LABEL, _MARGIN, _GUTTER, _CLEARANCE = 15, 210, 8, 56, 4
_SPACING = {"layer_gap": 44, "node_gap": 22, "dummy_gap": 16, "port_gap": 14, "port_stroke_clear": 10}
_SPACING |= {"isolated_gap": 26, "isolated_max_columns": 4, "reroute_node_gap": 22, "stub": 12}
_TIGHT_LAYERS = {"layer_gap": 28}

Direction = Literal["leftright", "topbottom"]
Drawing = dict[str, Any]
"""Holds `width`, `height`, each card's box by its id, and each link's points and label, in pixels."""
_Point = Mapping[str, float]


def layered(board: Board, links: Mapping[Pair, Link], direction: Direction) -> Drawing:
    """A label is laid out as a node on its link, since graphlay may set an edge's own label far from its edge."""
    is_labelled = any(link.words for link in links.values())
    turned = _loops(links) if board.is_flow else _against_the_stream(board, links)
    graph, parts = _cards(board), {}
    for pair, link in links.items():
        start, end = pair[::-1] if pair in turned else pair
        hops: list[tuple[object, object]] = [(start, end)]
        if link.words:
            width, height = _label_size(link)
            graph.node(pair, width=width, height=height, port_sides="facing_only")
            hops = [(start, pair), (pair, end) if start != end else (start, pair)]
        parts[pair] = [graph.edge(*hop, weight=link.weight) for hop in hops]
    spacing = _SPACING | (_TIGHT_LAYERS if is_labelled or board.is_flow else {})
    coords = {"branch_style": "straight_main" if board.is_flow else "symmetric"}
    for sides in ("any", "facing_preferred"):  # the first has fewer bends, but may run a link along a card
        options = {"direction": direction, "spacing": spacing, "coords": coords, "routing": {"port_sides": sides}}
        layout = graphlay.layout(graph, options=options)
        routes = {}
        for pair, edges in parts.items():
            first, *second = (layout.edges[edge]["points"] for edge in edges)
            points = [*first, *(second[0][:: -1 if pair[0] == pair[1] else 1] if second else ())]
            routes[pair] = points[::-1] if pair in turned else points
        drawing = _drawing(board, links, layout, routes, direction)
        if not passes_a_card(drawing, _CLEARANCE):
            break
    return drawing


def passes_a_card(drawing: Drawing, closer_than: int = 0) -> bool:
    """Says whether a link runs behind a card that is not one of its ends, or that close to it."""
    for pair, link in drawing["links"].items():
        others = [card["box"] for name, card in drawing["cards"].items() if name not in pair.split()]
        for start, end in pairwise(link["points"]):
            (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
            for x, y, width, height in others:
                if max(x - right, left - x - width, y - bottom, top - y - height) < closer_than:
                    return True
    return False


def wrapped(board: Board, links: Mapping[Pair, Link], too_wide: Drawing, width: int) -> Drawing:
    """Sets the cards of a drawing that is too large in a grid, and routes the links between them."""
    across = max(card.width for card in board.cards.values()) + _GUTTER
    down = max(card.height for card in board.cards.values()) + _GUTTER
    order = sorted(board.cards, key=lambda name: too_wide["cards"][name]["box"])
    seated = seats(order, links, max((width - _GUTTER) // across, 1))
    centres = {name: {"x": column * across, "y": row * down} for name, (column, row) in seated.items()}
    graph = _cards(board, centres)
    for pair in links:
        graph.edge(*pair)
    options = {"direction": "topbottom", "spacing": _SPACING, "routing": {"port_sides": "any"}}
    layout = graphlay.reroute(graph, options=options)
    routes = {pair: edge["points"] for pair, edge in zip(links, layout.edges, strict=True)}
    return _drawing(board, links, layout, routes, "topbottom")


def _cards(board: Board, centres: Mapping[str, _Point] | None = None) -> graphlay.Graph:
    graph = graphlay.Graph()
    for name, card in board.cards.items():
        graph.node(name, width=card.width, height=card.height, position=centres and centres[name])
    return graph


def _label_size(link: Link) -> tuple[int, int]:
    return min(max(map(text_width, link.words)) * 11 // 12 + 14, _WIDEST_LABEL), len(link.words) * _LABEL_LINE + 6


def _against_the_stream(board: Board, links: Mapping[Pair, Link]) -> set[Pair]:
    """Finds the lightest links that close a circle."""
    graph, pairs = _cards(board), list(links)
    for pair in pairs:
        graph.edge(*pair, weight=links[pair].weight)
    return {pairs[index] for index in graphlay.layout(graph, options={"effort": "fast"}).raw["reversed"]}


def _loops(links: Mapping[Pair, Link]) -> set[Pair]:
    """Finds the links that lead back, as a reader meets them who starts at the first step."""
    following: dict[str, list[str]] = {}
    for start, end in links:
        following.setdefault(start, []).append(end)
    loops, seen = set(), set()

    def walk(path: Sequence[str]) -> None:
        seen.add(path[-1])
        for end in following.get(path[-1], ()):
            if end in path[:-1]:
                loops.add((path[-1], end))
            elif end not in seen:
                walk([*path, end])

    for start in following:
        if start not in seen:
            walk([start])
    return loops


def _drawing(
    board: Board,
    links: Mapping[Pair, Link],
    layout: graphlay.Layout,
    routes: Mapping[Pair, Sequence[_Point]],
    direction: Direction,
) -> Drawing:
    """Its cards are in reading order, which is the order for the keyboard too."""
    centres = layout.positions()
    sizes: dict[str | Pair, tuple[int, int]] = {name: (card.width, card.height) for name, card in board.cards.items()}
    sizes |= {pair: _label_size(link) for pair, link in links.items() if link.words}
    boxes = {key: (centres[key][0] - w / 2, centres[key][1] - h / 2, w, h) for key, (w, h) in sizes.items()}
    extents = [*boxes.values(), *((point["x"], point["y"], 0, 0) for route in routes.values() for point in route)]
    left, top = (min(box[axis] for box in extents) - _MARGIN for axis in (0, 1))

    def moved(x: float, y: float, *size: int) -> list[int]:
        return [round(x - left), round(y - top), *size]

    order = sorted(board.cards, key=lambda name: centres[name][:: 1 if direction == "leftright" else -1])
    return {
        "width": round(max(x + width for x, _, width, _ in extents) - left + _MARGIN),
        "height": round(max(y + height for _, y, _, height in extents) - top + _MARGIN),
        "cards": {name: {"box": moved(*boxes[name]), "rows": board.cards[name].rows} for name in order},
        "links": {
            " ".join(pair): {"points": [moved(point["x"], point["y"]) for point in routes[pair]]}
            | ({"box": moved(*boxes[pair]), "words": link.words} if link.words else {})
            for pair, link in links.items()
        },
    }
