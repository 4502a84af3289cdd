"""A variant is one form that a writer may send at one place, closed over the fields that it declares."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from eventbook.model.json_values import distinct, json_key, json_type
from eventbook.schemas.json_schema.compatibility.clauses import OF_SCALARS, Clause
from eventbook.schemas.json_schema.keywords import TIGHTEST, TYPES, kinds_in
from eventbook.schemas.texts import every_match
from eventbook.schemas.validator import compile_schema, matches

_TANGLED = frozenset({"anyOf", "oneOf", "not", "if", "unevaluated", "propertyNames", "maxProperties", "minProperties"})


class Role(Enum):
    DECLARES = 0
    """This is the writer's own word on its fields."""
    TESTS = 1
    """This is a condition of the writer's. The fields that it names may be sent, but it closes nothing."""
    SUPPOSES = 2
    """This is a supposition in a proof. It only narrows."""


class Part(NamedTuple):
    node: Any
    role: Role = Role.DECLARES


Parts = tuple[Part, ...]
ABSENT: Parts = (Part(False),)


class Variant:
    def __init__(
        self, clauses: Sequence[tuple[Clause, Role]], mentioned: Sequence[str] = (), *, final: bool = True
    ) -> None:
        self.clauses = clauses
        self.mentioned = mentioned
        """These are the fields that its unexpanded choices name."""
        self._final = final
        """It is false while more fields may yet be declared."""
        self._by_kind: dict[str, list[tuple[Clause, Role]]] = {}
        self._properties: dict[str, list[Part]] = {}
        for clause, role in clauses:
            self._by_kind.setdefault(clause.kind, []).append((clause, role))
            if clause.kind == "property":
                self._properties.setdefault(clause.name, []).append(Part(clause.value, role))

    def all(self, kind: str) -> list[Clause]:
        return [clause for clause, _ in self._by_kind.get(kind, ())]

    def _declaring(self, kind: str) -> list[Clause]:
        return [clause for clause, role in self._by_kind.get(kind, ()) if role is Role.DECLARES]

    def bound(self, keyword: str, default: Any = None) -> Any:
        return TIGHTEST[keyword]((one.value for one in self.all(keyword)), default=default)

    @cached_property
    def meanings(self) -> frozenset[Any]:
        return frozenset(clause.meaning for clause, _ in self.clauses)

    @cached_property
    def tangled(self) -> bool:
        """Says whether its fields depend on each other, so that they cannot be judged one by one."""
        return not _TANGLED.isdisjoint(self._by_kind)

    @cached_property
    def scalar_schema(self) -> Any:
        own = [clause.schema for clause, _ in self.clauses if clause.kind in OF_SCALARS or clause.kind == "exclusion"]
        return {"allOf": own} if own else True

    @cached_property
    def fits(self) -> Callable[[Any], bool]:
        return compile_schema(self.scalar_schema).is_valid

    @cached_property
    def values(self) -> list[Any] | None:
        """Gives all that it may be, if there is a list of them."""
        listed = [clause.value for clause in self.all("enum")]
        if not listed and self._kinds <= {"string", "null", "boolean"}:
            matched = (every_match(clause.value) for clause in self.all("pattern"))
            listed = [[*texts, None, True, False] for texts in matched if texts is not None]
        if not listed:
            if not self._kinds <= {"null", "boolean"}:
                return None
            listed = [[None, True, False]]
        return list(filter(self.fits, distinct(min(listed, key=len))))

    @cached_property
    def value_keys(self) -> frozenset[Any]:
        return frozenset(map(json_key, self.values or ()))

    @cached_property
    def _kinds(self) -> set[str]:
        kinds = set() if "never" in self._by_kind else set(TYPES)
        for clause in self.all("type"):
            kinds &= kinds_in(clause.value)
        for clause in self.all("exclusion"):
            if clause.value is True or (clause.value and clause.value.keys() == {"type"}):
                kinds -= kinds_in(TYPES if clause.value is True else clause.value["type"])
        return kinds

    @cached_property
    def kinds(self) -> frozenset[str]:
        """Among these types, `number` is a number with a fraction, so that no two overlap."""
        return frozenset(self._kinds if self.values is None else self._kinds.intersection(map(json_type, self.values)))

    @cached_property
    def required(self) -> dict[str, None]:
        return dict.fromkeys(clause.name for clause in self.all("required"))

    @cached_property
    def declared(self) -> dict[str, None]:
        return dict.fromkeys(one.name for one in self._declaring("property") if one.value is not False)

    @cached_property
    def names(self) -> dict[str, None]:
        """Gives the fields that it names, and so may send."""
        found = [*self._by_kind.get("property", ()), *self._by_kind.get("required", ())]
        return dict.fromkeys([*(one.name for one, role in found if role is not Role.SUPPOSES), *self.mentioned])

    @cached_property
    def closed(self) -> bool:
        """Says whether it sends only the fields that it names, as a record does and a map does not."""
        if not self._final or "unevaluated" in self._by_kind:
            return False
        if self._declaring("sealed"):
            return True
        is_map = any(one.value not in (True, False) for one in self._declaring("extras"))
        return bool(self.declared) and not is_map and self.bound("minProperties", 0) <= len(self.names)

    @cached_property
    def shut_out(self) -> frozenset[str]:
        """Gives the fields that one of its parts declares, and the `additionalProperties: false` of another refuses."""
        return frozenset(filter(self.refuses, self.names))

    def refuses(self, name: str) -> bool:
        """Says whether an `additionalProperties: false` refuses a field."""
        return any(
            name not in node.get("properties", ())
            and not any(matches(one, name) for one in node.get("patternProperties", ()))
            for node in (clause.value for clause in self._declaring("sealed") if clause.value)
        )

    @cached_property
    def patterns(self) -> list[str]:
        """Gives the patterns of the further keys that it declares."""
        extras = [one for one, role in self._by_kind.get("extras", ()) if role is not Role.SUPPOSES]
        return list(dict.fromkeys(pattern for one in extras for pattern in one.schema["patternProperties"]))

    def may_send(self, name: str) -> bool:
        return not self.closed or name in self.names or any(matches(one, name) for one in self.patterns)

    def field(self, name: str) -> Parts:
        if not self.may_send(name):
            return ABSENT
        extras = self._by_kind.get("extras", ())
        implied = (Part(schema, role) for one, role in extras for schema in one.extra_schemas(name))
        return (*self._properties.get(name, ()), *implied)

    def unnamed(self) -> Iterator[tuple[str | None, Parts]]:
        """Gives the fields that it may send without naming them: those of each pattern, then any others."""
        extras = [(one.schema["patternProperties"], one.value, role) for one, role in self._by_kind.get("extras", ())]
        for pattern in [*self.patterns, *([] if self.closed else [None])]:
            applying = (one for one in extras if pattern is None or not one[0] or pattern in one[0])
            yield pattern, tuple(Part(by_pattern.get(pattern, rest), role) for by_pattern, rest, role in applying)

    @cached_property
    def leading(self) -> int:
        """Says how many items have a schema of their own."""
        return max((len(one.schema.get("prefixItems", ())) for one in self.all("items")), default=0)

    def item(self, index: int) -> Parts:
        if index >= self.bound("maxItems", index + 1):
            return ABSENT
        return tuple(Part(one.item_schema(index), role) for one, role in self._by_kind.get("items", ()))
