"""Merges three ways: what the source gave last time, what it gives now, and what the file holds."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from eventbook.importers.values import as_list, mapping, scalar
from eventbook.importers.writing.line_merge import merged_lines
from eventbook.model.duration import Duration
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import same_json
from eventbook.model.location import Pointer
from eventbook.model.version import Version
from eventbook.schemas.json_schema.keywords import ANNOTATIONS

_PROSE = ("semantic", "description", "doc")


@dataclass
class Merge:
    authoritative: bool
    is_schema: bool = False
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Maps event types, from the old to the new."""
    kept: list[Pointer] = field(default_factory=list)
    """Lists where an edit stands against what the source gives."""
    replaced: list[Pointer] = field(default_factory=list)
    """Lists where an edit gave way."""

    def values(self, base: Any, new: Any, disk: Any, at: Pointer = ()) -> Any:
        """Any of them, and the result, may be `NOTHING`."""
        if self._agree(new, disk, at):
            return disk
        if at == ("consumes",) and not self.is_schema:
            return self._subscriptions(*(_items(one) for one in (base, new, disk))) or NOTHING
        if same_json(base, disk):
            return new
        if new is NOTHING and base is NOTHING:
            return self._give_way(new, at) if self.authoritative and self.is_schema and not _is_annotation(at) else disk
        if isinstance(disk, dict) and (isinstance(new, dict) or (new is NOTHING and not self.is_schema)):
            return self._mappings(mapping(base), mapping(new), disk, at) or (new and {})
        if (merged := self._lists(base, new, disk, at)) is not None:
            return merged
        is_text_file = self.is_schema and not at and all(isinstance(one, str) for one in (base, new, disk))
        if is_text_file and base != new and not self.authoritative:
            text, has_clashes = merged_lines(base, new, disk)
            return self._give_way(text, at) if has_clashes else text
        may_stand = base is NOTHING or same_json(base, new) or (at and at[-1] in _PROSE)
        if self.authoritative or _is_moved_reference(new, disk, at) or not may_stand:
            return self._give_way(new, at)
        self.kept.append(at)
        return disk

    def _give_way(self, new: Any, at: Pointer) -> Any:
        self.replaced.append(at)
        return new

    def _agree(self, new: Any, disk: Any, at: Pointer) -> bool:
        if same_json(new, disk):
            return True
        if self.is_schema or not at or not scalar(disk):
            return False
        parse = {"retention": Duration.parse, "version": Version.parse}.get(str(at[-1]))
        with suppress(ValueError):
            return (parse(new) == parse(disk)) if parse else scalar(new) == scalar(disk) or new == [disk]
        return False

    def _mappings(self, base: dict[str, Any], new: dict[str, Any], disk: dict[str, Any], at: Pointer) -> dict[str, Any]:
        merged = {
            key: self.values(base.get(key, NOTHING), new.get(key, NOTHING), disk.get(key, NOTHING), (*at, key))
            for key in {**disk, **new}
        }
        return {key: value for key, value in merged.items() if value is not NOTHING}

    def _lists(self, base: Any, new: Any, disk: Any, at: Pointer) -> Any:
        """Gives `None` for what cannot be merged item by item."""
        are_lists = isinstance(disk, list) and all(one is NOTHING or isinstance(one, list) for one in (base, new))
        if not are_lists or (self.is_schema and new is NOTHING):
            return None
        base, new = _items(base), _items(new)
        if at[-1:] == ("fields",) and all("name" in mapping(one) for one in (*base, *new, *disk)):  # an Avro record's
            before, after, held = ({str(one["name"]): one for one in items} for items in (base, new, disk))
            merged = self._mappings(before, after, held, (*at[:-1], "properties"))
            return [merged[name] for name in {**after, **merged} if name in merged]
        if not any(isinstance(one, dict | list) for one in (*base, *new, *disk)):
            if self.authoritative and self.is_schema:
                return None
            gone = set(map(repr, base)) - set(map(repr, new))
            known = {*map(repr, disk), *([] if self.authoritative else map(repr, base))}
            staying = [one for one in disk if repr(one) not in gone]
            return staying + [one for one in new if repr(one) not in known] or NOTHING
        if len(new) == len(disk) and len(base) in (0, len(new)):
            rows = zip(base or [NOTHING] * len(new), new, disk, strict=True)
            return [self.values(*row, (*at, index)) for index, row in enumerate(rows)]
        return None

    def _subscriptions(self, base: list[Any], new: list[Any], disk: list[Any]) -> list[Any]:
        """A subscription is known by its event and version, and by its group only where those are not enough."""
        sides = [[one if isinstance(one, dict) else {"event": one} for one in side] for side in (base, new, disk)]
        keys: list[list[tuple[Any, ...]]] = [[(scalar(one.get("event")),) for one in side] for side in sides]
        for index in (0, 2):
            keys[index] = [(self.renamed.get(name, name),) for (name,) in keys[index]]
        for detail, read in (("version", Version.in_message), ("group", scalar)):
            repeated = {key for own in keys for key, count in Counter(own).items() if count > 1}
            for own, side in zip(keys, sides, strict=True):
                own[:] = [(*key, key in repeated and read(side[at].get(detail))) for at, key in enumerate(own)]
        before, after = (dict(zip(keys[index], sides[index], strict=True)) for index in (0, 1))
        merged = []
        for key, item, written in zip(keys[2], sides[2], disk, strict=True):
            at = ("consumes", key[0])
            if key in after:
                result = self._mappings(before.get(key, {}), after[key], item, at)
                merged.append(written if same_json(result, item) else result)
            elif key not in before:
                merged.append(written)
            elif item.keys() - before[key].keys() and not self.authoritative:
                merged.append(written)
                self.kept.append(at)
            elif not same_json(before[key], item):
                self.replaced.append(at)
        held = set(keys[2])
        return merged + [item for key, item in after.items() if key not in held]


def _items(value: Any) -> list[Any]:
    return [] if value is NOTHING else value if isinstance(value, list) else as_list(value)


def _is_annotation(at: Pointer) -> bool:
    key = str(at[-1]) if at else ""
    return at[-2:-1] != ("properties",) and (key in (*ANNOTATIONS, "$id", "$schema") or key.startswith("x-"))


def _is_moved_reference(new: Any, disk: Any, at: Pointer) -> bool:
    """It names the same file by another way: one of the two files was moved."""
    return at[-1:] == ("$ref",) and posixpath.basename(scalar(new)) == posixpath.basename(scalar(disk)) != ""
