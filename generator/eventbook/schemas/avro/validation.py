"""Checks JSON messages: plain JSON, Avro's JSON encoding with its wrapped unions, or a mix of the two.

fastavro's validator reads neither wrapped unions nor bytes as JSON writes them, and its errors quote the values.
So each type is compiled once into a function here.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from eventbook.model import limits, paths
from eventbook.model.finding import NOTHING
from eventbook.model.location import Pointer
from eventbook.model.paths import Each, Step
from eventbook.model.schema import UNDECLARED, Violation, ViolationKind, bounded
from eventbook.schemas.avro import scalars
from eventbook.schemas.avro.types import PROMOTIONS, Type, label

Role = Literal["producer", "consumer", "default"]
"""A role says whose value it is. A field's default is in neither encoding: it has Avro's scalars and bare unions."""


class _Fault(NamedTuple):
    cause: str
    steps: tuple[Step, ...] = ()
    pointer: Pointer = ()
    kind: ViolationKind = "invalid"


_Faults = Sequence[_Fault] | str | None
"""A string is the cause of the one fault, in the value itself."""
_Tried = dict[tuple[Any, int], _Faults] | None
"""These are the unions' results so far, by their check and value. Outside a union there are none."""
_Check = Callable[[Any, _Tried], _Faults]
_Open = frozenset[tuple[Step, ...]]
"""These are the paths from a type to the open enums in it."""
_CLOSED: _Open = frozenset()
_ENOUGH = limits.MESSAGE_FAULTS + 1
"""With this many faults it is known that a message is past the limit, so no check looks for more."""
_COLLECTIONS: dict[str, tuple[Each, type, Callable[[Any], Any], str]] = {
    "array": (Each.ITEM, list, enumerate, "must be an array"),
    "map": (Each.VALUE, dict, dict.items, "must be an object"),
}


def _under(faults: _Faults, steps: tuple[Step, ...], pointer: Pointer) -> list[_Fault]:
    if isinstance(faults, str):
        return [_Fault(faults, steps, pointer)]
    return [_Fault(one.cause, steps + one.steps, pointer + one.pointer, one.kind) for one in (faults or ())[:_ENOUGH]]


def _below(open_at: _Open, step: Step) -> _Open:
    """A path that ends at an array or a map stands for the enum that it holds."""
    if not open_at:
        return open_at
    return frozenset(path[1:] for path in open_at if path[:1] == (step,) or (not path and isinstance(step, Each)))


class Validator:
    def __init__(self, role: Role, open_enums: Collection[str] = ()) -> None:
        self._role = role
        self._open: _Open = frozenset(map(paths.parse, open_enums))
        self._checks: dict[tuple[Type, _Open], _Check] = {}
        self._enclosing: dict[Type, _Check] = {}
        self._tags: dict[Type, dict[str, Type]] = {}

    def compile(self, type_: Type) -> Callable[[Any], list[Violation]]:
        """The function that it gives keeps no state, so threads may share it."""
        check = self._check(type_, self._open)

        def violations(message: Any) -> list[Violation]:
            try:
                faults = check(message, None)
            except RecursionError:
                faults = "is nested too deeply to be checked"
            if not faults:
                return []
            found = _under(faults, (), ())
            return bounded(Violation(paths.write(one.steps), one.cause, one.pointer, one.kind) for one in found)

        return violations

    def unwrap(self, union: Type, value: Any) -> tuple[Type, Any] | None:
        """If `value` looks like a wrapper, gives the branch that it names and what it holds."""
        if not isinstance(value, dict) or len(value) != 1:
            return None
        ((tag, inner),) = value.items()
        tags = self._tags[union]
        branch = tags.get(tag) or (tags.get(str(tag).rpartition(".")[2]) if self._role == "consumer" else None)
        return (branch, inner) if branch else None

    def branch_of(self, union: Type, value: Any, order: Sequence[Type] = ()) -> tuple[Type, Any] | None:
        """Gives the branch that a valid value is in, and the value without its wrapper. The union must be compiled.

        A bare value is in the first branch that takes it, by `order` or else as the union is written.
        """
        candidates = filter(None, (self.unwrap(union, value), *((branch, value) for branch in order or union.parts)))
        return next((one for one in candidates if not self._check(one[0], _CLOSED)(one[1], None)), None)

    def _check(self, type_: Type, open_at: _Open) -> _Check:
        if not open_at and type_ in self._enclosing:
            return self._enclosing[type_]  # so that an enum stays open all the way down a recursive type
        if (type_, open_at) not in self._checks:
            build = {"record": self._record, "array": self._collection, "map": self._collection, "union": self._union}
            self._checks[type_, open_at] = build.get(type_.kind, self._scalar)(type_, open_at)
        return self._checks[type_, open_at]

    def _scalar(self, type_: Type, open_at: _Open) -> _Check:
        is_open = type_.kind == "enum" and (() in open_at or "default" in type_.written)
        if self._role == "consumer" and (is_open or (type_.kind == "bytes" and not type_.logical)):
            type_ = Type("string", type_.location)  # Avro promotes a string to bytes
        producer = self._role == "producer"
        judge = scalars.encoded(type_) if self._role == "default" else scalars.readable(type_, formats=producer)
        return lambda value, _: judge(value)

    def _record(self, record: Type, open_at: _Open) -> _Check:
        fields: list[tuple[str, _Check, bool, tuple[str, ...]]] = []
        closed = self._role == "producer"

        def check(value: Any, tried: _Tried) -> _Faults:
            if not isinstance(value, dict):
                return "must be an object"
            faults: list[_Fault] = []
            absent = 0
            for name, check_field, required, aliases in fields:
                key = name
                if key not in value:
                    absent += 1
                    key = next((alias for alias in aliases if alias in value), "") if aliases else ""
                    if not key:
                        if required:
                            faults.append(_Fault("is required", (name,), (name,)))
                        continue
                if inner := check_field(value[key], tried):
                    faults += _under(inner, (name,), (key,))
                    if len(faults) >= _ENOUGH:
                        return faults
            if closed and len(value) + absent > len(fields):
                undeclared = islice((key for key in value if key not in record.fields), _ENOUGH)
                faults += [_Fault(UNDECLARED, (paths.discreet(str(key)),), (key,), "undeclared") for key in undeclared]
            return faults

        outermost = self._enclosing.setdefault(record, check) is check
        for name, one in record.fields.items():
            aliases = one.aliases if self._role == "consumer" else ()
            fields.append((name, self._check(one.type, _below(open_at, name)), one.default is NOTHING, aliases))
        if outermost:
            del self._enclosing[record]
        return check

    def _collection(self, type_: Type, open_at: _Open) -> _Check:
        step, form, pairs, cause = _COLLECTIONS[type_.kind]
        check_element = self._check(type_.element, _below(open_at, step))

        def check(value: Any, tried: _Tried) -> _Faults:
            if not isinstance(value, form):
                return cause
            faults: list[_Fault] = []
            for key, element in pairs(value):
                if inner := check_element(element, tried):
                    faults += _under(inner, (step,), (key,))
                    if len(faults) >= _ENOUGH:
                        break
            return faults

        return check

    def _tags_of(self, union: Type) -> dict[str, Type]:
        """Gives the keys that may wrap a value, and their branches."""
        if self._role == "default":
            return {}
        tags = {branch.short_name: branch for branch in union.parts if branch.name}
        if self._role == "consumer":
            for branch in reversed(union.parts):
                tags |= dict.fromkeys(branch.aliases, branch)
                tags |= {written: branch for written, read in PROMOTIONS.items() if branch.kind in read}
        return tags | {branch.tag: branch for branch in union.parts if branch.kind != "null"}

    def _union(self, union: Type, open_at: _Open) -> _Check:
        checks = {branch: self._check(branch, open_at) for branch in union.parts}
        self._tags[union] = self._tags_of(union)
        nullable = any(branch.kind == "null" for branch in checks)
        for_objects = [(branch, check) for branch, check in checks.items() if branch.kind in ("record", "map")]
        for_others = [check for branch, check in checks.items() if branch.kind not in ("record", "map", "null")]
        no_choice = len(for_others) == 1 and not for_objects
        no_branch = f"must be {label(union)}"

        def check(value: Any, tried: _Tried) -> _Faults:
            if value is None:
                return None if nullable else no_branch
            if isinstance(value, dict):
                return _once(check_object, value, tried)
            meant: _Faults = no_branch
            for check_branch in for_others:
                faults = check_branch(value, tried)
                if not faults:
                    return None
                if no_choice or not isinstance(faults, str):
                    meant = faults
            return meant

        def check_object(value: dict[str, Any], tried: _Tried) -> _Faults:
            wrapped: _Faults = None
            if taken := self.unwrap(union, value):
                if not (faults := checks[taken[0]](taken[1], tried)):
                    return None
                wrapped = _under(faults, (), tuple(value))
            failures: list[tuple[int, _Faults]] = []
            for branch, check_branch in for_objects:
                if wrapped and branch.kind == "record" and branch.fields.keys().isdisjoint(value):
                    continue  # a consumer would ignore the wrapper as an unknown field, and all that is wrong in it
                if not (faults := check_branch(value, tried)):
                    return None
                failures.append((sum(key in branch.fields for key in value), faults))
            return wrapped or _likeliest(failures) or no_branch

        return check


def _once(check: _Check, value: Any, tried: _Tried) -> _Faults:
    """Without this, look-alike branches of a recursive union would double the work at every level."""
    if tried is None:  # nothing comes back to the outermost union, so what was tried in it is forgotten with it
        return check(value, {})
    key = check, id(value)
    if key not in tried:
        tried[key] = check(value, tried)
    return tried[key]


def _likeliest(failures: list[tuple[int, _Faults]]) -> _Faults:
    """Gives the faults under the branch that shares the most field names with the value, if one stands out."""
    failures.sort(key=lambda failure: -failure[0])
    return failures[0][1] if failures and (len(failures) < 2 or failures[0][0] > failures[1][0]) else None
