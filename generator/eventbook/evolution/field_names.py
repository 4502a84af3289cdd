"""Finds the fields that keep their identity and change their name, so that the base can be read under the new names."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from msgspec import structs

from eventbook.evolution.change import Change
from eventbook.evolution.rows import Rows, unrelated
from eventbook.model import paths
from eventbook.model.event import Event, Exemption
from eventbook.model.field import Field
from eventbook.model.paths import Step

_Value = TypeVar("_Value")


class FieldNames:
    """It translates the paths of one revision into those of another."""

    def __init__(self, old: Sequence[Field], new: Sequence[Field]) -> None:
        numbered = {row.path for row in old if isinstance(row.identity, int)}
        may_have_any = bool(numbered and numbered.difference(row.path for row in new))
        self._old = Rows(old if may_have_any else ())
        self._names = dict(_renamed(self._old, Rows(new))) if may_have_any else {}

    @classmethod
    def between(cls, old: Event, new: Event) -> "FieldNames":
        return cls(list(old.rows.values()), list(new.rows.values()))

    def __bool__(self) -> bool:
        return bool(self._names)

    def path(self, path: str) -> str:
        if not self._names:
            return path
        listed, steps = "", []
        for step in paths.parse(path):
            parent = self._old.listing(listed)
            is_key = paths.Each.VALUE in self._old.below(parent) and step not in self._old.below(parent)
            listed = paths.join(parent, paths.Each.VALUE if is_key else step)
            steps.append(self._names.get(listed, step))
        return paths.write(steps)

    def with_former_path(self, change: Change) -> Change:
        """It needs the names from the head to the base, and lets a change reach those who list the old one."""
        formerly = self.path(change.field) if change.field and not change.in_headers else change.field
        return change if formerly == change.field else replace(change, formerly=formerly)

    def keyed(self, by_path: Mapping[str, _Value]) -> dict[str, _Value]:
        return {self.path(path): value for path, value in by_path.items()}

    def rows(self, rows: Sequence[Field]) -> Sequence[Field]:
        """Only the paths change, so each row still has the name that it had."""
        if not self._names:
            return rows
        return [
            structs.replace(
                row,
                path=self.path(row.path),
                parent=row.parent and self.path(row.parent),
                same_as=row.same_as and self.path(row.same_as),
            )
            for row in rows
        ]

    def event(self, old: Event, new: Event) -> Event:
        """Gives the entry as if it had used the new names. Its schemas and samples keep the old ones."""
        if not self._names:
            return old
        values: dict[str, Any] = dict(old.values)
        if "fields" in values:
            left = new.values.get("fields", ())  # lint reports a note that stays under the old name
            values["fields"] = {
                path if path in left else self.path(path): one for path, one in values["fields"].items()
            }
        correlation_id = old.correlation_id
        if correlation_id and "payload#/" in correlation_id.location:
            start, _, pointer = correlation_id.location.partition("#/")
            steps = paths.parse(self.path(paths.write(pointer.split("/"))))
            correlation_id = replace(correlation_id, location=f"{start}#/{'/'.join(map(str, steps))}")
        return replace(
            old,
            key=old.key and self.path(old.key),
            correlation_id=correlation_id,
            notes=self.keyed(old.notes),
            values=values,
            fields=tuple(self.rows(old.fields)),
            waivers=self._exemptions(old.waivers, new.waivers),
            excuses=self._exemptions(old.excuses, new.excuses),
        )

    def _exemptions(self, old: Sequence[Exemption], new: Sequence[Exemption]) -> tuple[Exemption, ...]:
        """One that the head leaves under the old name has not changed either."""
        left = {(one.rule, one.field) for one in new}
        return tuple(
            one._replace(field=self.path(one.field))
            if one.field and not one.in_headers and (one.rule, one.field) not in left
            else one
            for one in old
        )


def _renamed(old: Rows, new: Rows) -> Iterator[tuple[str, Step]]:
    """Gives the path of each such row, and its new name. A name that both sides have stays with its field."""
    queue, seen = deque([("", "")]), {("", "")}
    while queue:
        old_path, new_path = queue.popleft()
        before, after = old.below(old_path), new.below(new_path)
        fresh = {new.identity(path): step for step, path in after.items() if step not in before}
        for step, was in before.items():
            name = step if step in after else fresh.get(old.identity(was))
            if name is None:
                continue
            if name != step:
                yield was, name
            listings = old.listing(was), new.listing(after[name])
            if listings not in seen and not unrelated(old.by_path.get(was), new.by_path.get(after[name])):
                seen.add(listings)
                queue.append(listings)
