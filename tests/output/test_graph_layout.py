"""Any board is laid out the same each time, within its page, with every link between its own two cards."""

import random
from itertools import combinations, pairwise

import pytest

from eventbook.output.layout.boards import Board, Card, Link
from eventbook.output.layout.placing import drawings


def random_board(rng):
    names = [str(number) for number in range(rng.choice([1, 2, 5, 12, 48]))]
    cards = {name: Card(rng.randint(150, 290), rng.choice([48, 48, 126])) for name in names}
    pairs = sorted({(rng.choice(names), rng.choice(names)) for _ in range(len(names) * rng.choice([0, 1, 2, 4]))})
    links = {pair: Link(rng.randint(1, 9), ["Name" * rng.randint(1, 9)] * rng.randint(0, 3)) for pair in pairs}
    return Board(cards, links, is_flow=rng.random() < 0.3)


def gap(one, other):
    return max(max(a[axis] - b[axis] - b[axis + 2] for a, b in ((one, other), (other, one))) for axis in (0, 1))


@pytest.mark.parametrize("seed", range(60))
def test_a_random_board(seed):
    board = random_board(random.Random(seed))
    found = drawings(board)
    assert found == drawings(board)
    assert found[0]["links"].keys() == set(map(" ".join, board.links)) if board.is_flow else found[-1]["width"] <= 740
    for drawing in found:
        boxes = {name: card["box"] for name, card in drawing["cards"].items()}
        assert boxes.keys() == board.cards.keys()
        labels = [link["box"] for link in drawing["links"].values() if "box" in link]
        assert all(gap(one, other) > 0 for one, other in combinations([*boxes.values(), *labels], 2))
        for pair, link in drawing["links"].items():
            for name, point in zip(pair.split(), (link["points"][0], link["points"][-1]), strict=True):
                assert abs(gap(boxes[name], [*point, 0, 0])) <= 1


def test_no_link_of_a_crowded_map_runs_behind_a_card():
    sizes = {"n": (162, 198), "0": (236, 198), "1": (225, 198), "2": (162, 198), "3": (150, 126)}
    weighed = "302 332 321 311 n15 226 215 n25 n34 n04 235 024 031 012 002 132 204 103 124 114"  # from, to, weight
    links = {(start, end): Link(int(weight), ["Name" * 9] * 3) for start, end, weight in weighed.split()}
    for drawing in drawings(Board({name: Card(*size) for name, size in sizes.items()}, links)):
        for link in drawing["links"].values():
            for (x, y), (to_x, to_y) in pairwise(link["points"]):
                line = [min(x, to_x), min(y, to_y), abs(to_x - x), abs(to_y - y)]
                assert all(gap(card["box"], line) >= -1 for card in drawing["cards"].values())


def test_a_flow_with_too_many_arrows_is_left_to_the_script(repo):
    ids = [f"s{number}" for number in range(20)]
    repo.event("A")
    repo.write("contracts/flows/tangle.yaml", {"steps": [{"id": one, "title": one, "next": ids} for one in ids]})
    repo.ok("site")
    (page,) = (text for path, text in repo.snapshot("build").items() if "flows/tangle" in path and ".html" in path)
    assert b'data-drawings="[]"' in page
