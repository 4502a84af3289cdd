"""Takes the union wrappers off a message in Avro's JSON encoding, so that field paths apply to it."""

from typing import Any

from eventbook.model.json_values import NamedRecord
from eventbook.schemas.avro.types import Type, reachable
from eventbook.schemas.avro.validation import Validator

_FORMS: dict[str, type] = {"record": dict, "map": dict, "array": list}


class Unwrapper:
    """What does not fit the schema is left as it is."""

    def __init__(self, root: Type) -> None:
        self._root = root
        self._strict, self._tolerant = Validator("producer"), Validator("consumer")
        for union in (one for one in reachable(root) if one.kind == "union"):
            for validator in (self._strict, self._tolerant):
                validator.compile(union)  # from here on they are only read, so threads may share them

    def unwrapped(self, message: Any) -> Any:
        try:
            return self._plain(self._root, message)
        except RecursionError:
            return message

    def _plain(self, type_: Type, value: Any) -> Any:
        if not isinstance(value, dict | list):
            return value
        if type_.kind == "union":
            taken = self._branch_of(type_, value)
            if not taken:
                return value
            plain = self._plain(*taken)
            is_named = taken[1] is not value and isinstance(plain, dict) and self._needs_name(type_, plain)
            return NamedRecord.of(taken[0].tag, plain) if is_named else plain
        if not isinstance(value, _FORMS.get(type_.kind, ())):
            return value
        if isinstance(value, list):
            return [self._plain(type_.element, item) for item in value]
        if type_.kind == "map":
            return {key: self._plain(type_.element, item) for key, item in value.items()}
        fields = type_.fields
        return {key: self._plain(fields[key].type, item) if key in fields else item for key, item in value.items()}

    def _needs_name(self, union: Type, plain: dict[str, Any]) -> bool:
        """Without its wrapper, an object may be taken for another branch's, or for a wrapper itself."""
        has_rivals = sum(branch.kind in ("record", "map") for branch in union.parts) > 1
        return has_rivals or self._tolerant.unwrap(union, plain) is not None

    def _branch_of(self, union: Type, value: Any) -> tuple[Type, Any] | None:
        alike = [(branch, value) for branch in union.parts if isinstance(value, _FORMS.get(branch.kind, ()))]
        wrapped = self._tolerant.unwrap(union, value)
        candidates = [wrapped, *alike] if wrapped else alike
        if len(candidates) < 2:
            return next(iter(candidates), None)
        return self._strict.branch_of(union, value) or self._tolerant.branch_of(union, value) or candidates[0]
