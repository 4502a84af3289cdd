"""Turns a schema's types into rows. Each language supplies its types as `Outline`s.

A type is spelt out wherever it is used. Past a budget of repeated rows it is spelt out once, at its shallowest use,
and the other uses become "same as" rows, so work and output follow the schema's size and not its number of paths.
"""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventbook.model import limits, paths
from eventbook.model.condition import When
from eventbook.model.errors import FindingsError
from eventbook.model.field import Field
from eventbook.model.location import Location


class Member(Struct, frozen=True):
    """A member is one use of a type, inside another."""

    step: paths.Step
    type: Any
    required: bool = False
    required_when: When = None
    only_when: When = None


class Outline(Struct, frozen=True):
    row: Field
    members: Sequence[Member] = ()
    identity: Hashable = None
    """It is equal for two uses of one type."""


Describe = Callable[[Member, str, str | None, str, Location], Outline]
"""It is given a member, its path, its parent's path, its name, and its parent's location."""

_Branch = list[Any]  # a row, then the rows and branches below it; `None` for a row that is not shown


def flatten(
    describe: Describe, root_type: Any, root: str, where: Location, left_out: Collection[str] = ()
) -> list[Field]:
    """The fields at the paths in `left_out` get no rows, and nor does what lies below them."""
    if left_out:
        describe = partial(_without, left_out, describe)
    name = next((step for step in reversed(paths.parse(root)) if isinstance(step, str)), "")
    try:
        outline = describe(Member(name, root_type, required=True), root, None, name, where)
        tree = _grow(describe, outline, repeat=True) or _grow(describe, outline, repeat=False)
    except RecursionError:
        raise past_limit(where, "References and combinations are nested too deeply to follow.") from None
    rows: list[Field] = []
    pending: list[Any] = [tree]
    while pending:
        branch = pending.pop()
        if type(branch) is list:
            pending += reversed(branch)
        elif branch is not None:
            rows.append(branch)
    return rows


def _without(left_out: Collection[str], describe: Describe, *arguments: Any) -> Outline:
    whole = describe(*arguments)
    kept = [one for one in whole.members if paths.join(whole.row.path, one.step) not in left_out]
    return Outline(whole.row, kept, whole.identity)


def _grow(describe: Describe, root: Outline, *, repeat: bool) -> _Branch | None:
    """Spells the types out breadth first. Gives `None` once repeats pass the budget."""
    tree: _Branch = [root.row]
    first_use: dict[Hashable, str] = {}
    queue: deque[tuple[_Branch, Outline, str, dict[Hashable, str], int]] = deque([(tree, root, root.row.path, {}, 0)])
    total = repeated = 0
    item = paths.Each.ITEM
    while queue:
        branch, holder, parent, ancestors, depth = queue.popleft()
        row, members, identity = holder.row, holder.members, holder.identity
        earlier = ancestors.get(identity) if repeat else first_use.get(identity)
        if earlier is not None and members:
            branch[0] = replace(row, same_as=ancestors.get(identity, earlier))
            continue
        if identity in first_use:
            repeated += len(members)
            if repeated > limits.REPEATED_FIELDS:
                return None
        first_use.setdefault(identity, row.path)
        total += len(members)
        if total > limits.FIELDS or depth >= limits.FIELD_DEPTH:
            limit = (limits.FIELDS, "fields") if total > limits.FIELDS else (limits.FIELD_DEPTH, "levels of fields")
            raise past_limit(row.location, "The schema has more than the limit of {most[0]:,} {most[1]}.", most=limit)
        ancestors = {**ancestors, identity: row.path}
        if branch[0] is not None:
            parent = row.path
        for member in members:
            step = member.step
            outline = describe(
                member, paths.join(row.path, step), parent, step if type(step) is str else row.name, row.location
            )
            shown = None if step is item and _says_only_its_type(outline.row) else outline.row
            if outline.members:
                branch.append(child := [shown])
                queue.append((child, outline, parent, ancestors, depth + 1))
            else:
                branch.append(shown)
    return tree


def _says_only_its_type(item: Field) -> bool:
    facts = item.values, item.constraints, item.format, item.variants, item.marks, item.deprecated, item.meanings
    return not any(facts)


def past_limit(where: Location, wording: str, **arguments: object) -> FindingsError:
    return FindingsError.at(where, "limit-exceeded", wording, "Simplify the schema.", **arguments)
