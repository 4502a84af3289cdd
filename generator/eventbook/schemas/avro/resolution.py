"""Walks two schemas, by Avro's schema resolution, to find where a reader does not get what a writer may write.

The `avro` package's checker gives a verdict but loses the place inside a union or a reused type, so the rules of
the specification are followed here. The tests hold them to that checker, and to really writing and reading.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from eventbook.model import paths
from eventbook.schemas.avro.matching import Base, Comparison, Matcher, Mismatch, Pair, Route
from eventbook.schemas.avro.types import RecordField, Type, reachable
from eventbook.schemas.uses import uses


def mismatches(reader: Type, writer: Type, base: Base) -> Iterator[Mismatch]:
    matcher = Matcher(reader, writer, base)
    yield from matcher.contested_types()
    for comparison, path, route in _visit(matcher, lambda one: one.mismatches):
        for one in comparison.mismatches:
            yield one._replace(path=paths.join(path, one.path) if one.path else path, route=route + one.route)


def dropped_from_variants(old: Type, new: Type) -> Iterator[tuple[str, str]]:
    """Finds fields lost from a union's records. Rows merge those, and so hide a loss while another keeps it."""
    if not any(map(_has_variants, reachable(old))):
        return
    for comparison, path, route in _visit(Matcher(new, old, None), lambda one: one.skipped):
        variant, holder = "", old
        for way in route:
            if isinstance(way, Type) and _has_variants(holder):
                variant = way.short_name
            holder = way.type if isinstance(way, RecordField) else way
        if variant:
            yield from ((paths.join(path, name), f"the variant is {variant}") for name in comparison.skipped)


def _has_variants(type_: Type) -> bool:
    return sum(branch.kind == "record" for branch in type_.parts) > 1


def _visit(matcher: Matcher, wanted: Callable[[Comparison], Any]) -> Iterator[tuple[Comparison, str, Route]]:
    compare = cache(matcher.compare)

    def edges(pair: Pair) -> list[tuple[list[paths.Step], Any, Pair]]:
        return [([] if step is None else [step], way, inner) for step, way, inner in compare(pair).edges]

    found = uses(matcher.root, edges, lambda pair: wanted(compare(pair)), lambda pair: pair.writer.kind == "record")
    return ((compare(pair), path, route) for pair, path, route in found)
