"""Pairs the fields of two schemas, through "same as" rows and through the items that have no row."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from eventbook.model import paths
from eventbook.model.field import Field, find_field
from eventbook.model.paths import Each, Step


class Rows:
    def __init__(self, rows: Sequence[Field]) -> None:
        self.by_path = {row.path: row for row in rows}
        self._reuses = [row for row in rows if row.same_as is not None]
        self._below: dict[str, dict[Step, str]] = {}
        for row in rows:
            if row.parent is not None:
                here = row.parent
                for step in paths.parse(row.path[len(here) :].removeprefix(".")):
                    parent, here = here, paths.join(here, step)
                    self._below.setdefault(parent, {})[step] = here

    def listing(self, path: str) -> str:
        """Gives the path under which the fields of `path` are listed."""
        row = self.by_path.get(path)
        return row.same_as if row and row.same_as is not None else path

    def below(self, path: str) -> dict[Step, str]:
        """Gives the path of each field below `path`, by its last step."""
        return self._below.get(self.listing(path), {})

    def identity(self, path: str) -> Hashable:
        return self.by_path[path].identity if path in self.by_path else Each.ITEM

    def find(self, path: str) -> Field | None:
        return find_field(self.by_path, path)

    def nearest(self, path: str) -> Field | None:
        return next(filter(None, map(self.find, (path, *paths.ancestors(path)))), None)

    def one_turn_up(self, path: str) -> str | None:
        """Gives the same field as `path`, where the recursive type that holds it is first used."""
        row = next((row for row in self._reuses if row.recursive and paths.within(path, row.path)), None)
        return f"{row.same_as}{path[len(row.path) :]}".removeprefix(".") if row else None

    def aliases(self, path: str) -> tuple[str, ...]:
        """Gives the "same as" rows through which `path` is reached too."""
        found, rest = [path], self._reuses
        for one in found:
            found += [row.path for row in rest if paths.within(one, row.same_as or "")]
            rest = [row for row in rest if not paths.within(one, row.same_as or "")]
        return tuple(found[1:])


class Pair(NamedTuple):
    path: str
    parent: str | None
    step: Step | None
    old: Field | None
    new: Field | None


def pairs(old: Rows, new: Rows) -> Iterator[Pair]:
    """Gives each field that both have, and the topmost of those that only one has. A reused type counts once."""
    yield Pair("", None, None, old.by_path.get(""), new.by_path.get(""))
    seen = {("", "")}
    queue = deque([("", "", "")])
    while queue:
        path, old_path, new_path = queue.popleft()
        before, after = old.below(old_path), new.below(new_path)
        for step in dict.fromkeys([*before, *after]):
            here = paths.join(path, step)
            was, now = before.get(step), after.get(step)
            if step is Each.ITEM:  # an item may lack a row on one side only because there is little to say of it
                was, now = was or paths.join(old_path, step), now or paths.join(new_path, step)
            rows = old.by_path.get(was) if was else None, new.by_path.get(now) if now else None
            if step is Each.ITEM and was and now and not all(rows) and old.find(was) and new.find(now):
                rows = _with_plain_item(*rows)
            if step is not Each.ITEM or all(rows):
                yield Pair(here, path, step, *rows)
            if was and now and not unrelated(*rows):
                listings = old.listing(was), new.listing(now)
                if listings not in seen or listings == (here, here):
                    seen.add(listings)
                    queue.append((here, *listings))


def _with_plain_item(old: Field | None, new: Field | None) -> tuple[Field | None, Field | None]:
    """An item loses its row with its last annotation, and gains one with its first."""
    row = old or new
    plain = replace(row, meanings=()) if row and row.meanings else None
    return old or plain, new or plain


def unrelated(old: Field | None, new: Field | None) -> bool:
    """Tells whether the type is another altogether, so that the fields below it are not worth a word each."""
    return bool(old and new and old.types and new.types and set(old.types) & set(new.types) <= {"null"})
