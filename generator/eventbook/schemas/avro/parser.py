"""Turns one schema, and the named types that it takes from other files, into a `Type`. Each fault gets its place."""

from functools import partial
from typing import Any

from eventbook.model import limits
from eventbook.model.errors import FindingsError, fault_at
from eventbook.model.finding import Finding
from eventbook.model.location import Location, Source
from eventbook.model.suggest import did_you_mean
from eventbook.model.words import Phrase
from eventbook.schemas.avro import types
from eventbook.schemas.avro.attributes import NEEDED, attribute_faults, shown
from eventbook.schemas.avro.names import Names, same_text
from eventbook.schemas.avro.types import ELEMENT_KEYS, LOGICAL_TYPES, NAMED, PRIMITIVES, RecordField, Type, full_name
from eventbook.schemas.avro.validation import Validator
from eventbook.schemas.flatten import past_limit

_COMPLEX = (*NAMED, *ELEMENT_KEYS)
_FOREIGN_NAMES = {"integer": "int", "number": "double", "object": "record", "list": "array", "text": "string"}
_BROKEN = "broken"
_WHOLE = "The schema"


class Parser:
    """`owner` is what a fault is said of: "The field `total` of `Order`"."""

    def __init__(self, names: Names, root: Source) -> None:
        self._names = names
        self._root = root
        self._named: dict[str, Type] = {}
        self._depth = 0
        self._faults: list[Finding] = []

    def parse(self, written: Any, where: Location, namespace: str) -> Type:
        parsed = self._type(written, where, namespace, _WHOLE)
        # Defaults come last, since one may be of a type that is still being read when its field is.
        all_sound, validator = not self._faults, Validator("default")
        for record in self._named.values():
            for field in (one for one in record.fields.values() if one.has_doubtful_default):
                if all_sound or not any(one.kind == _BROKEN for one in types.reachable(field.type)):
                    self._check_default(record, field, validator)
        if self._faults:
            raise FindingsError(self._faults)
        return parsed

    def _check_default(self, record: Type, field: RecordField, validator: Validator) -> None:
        """A default must be a value of its field's type. fastavro checks only the outermost level of that."""
        for inside, cause, *_ in validator.compile(field.type)(field.default)[:1]:
            message = "The field `{name}` of `{record}` has the default {value}, but {subject} {cause}."
            remedy = f"Give a default of the type `{types.label(field.type)}`."
            if field.default is None:
                remedy = 'Make its type a union that starts with "null", or give another default.'
            fault = partial(self._fault, field.location.at("default"), name=field.name, record=record.short_name)
            subject = f"its `{inside}`" if inside else "that"
            fault(message, remedy, value=shown(field.default), subject=subject, cause=cause)

    def _fault(
        self, where: Location, message: str, remedy: str | None, rule: str = "invalid-schema", /, **arguments: object
    ) -> Type:
        self._faults.append(fault_at(where, rule, message, remedy, **arguments))
        return Type(_BROKEN, where)

    def _sound(self, kind: str, written: dict[str, Any], where: Location, owner: str) -> bool:
        faults = attribute_faults(kind, written)
        for key, cause, remedy, value in faults:
            wording = Phrase(cause, key=key, value=value)
            self._fault(where.at(key), "{owner} {cause}.", remedy, owner=owner, cause=wording)
        return not faults

    def _type(self, written: Any, where: Location, namespace: str, owner: str) -> Type:
        if isinstance(written, str):
            return Type(written, where) if written in PRIMITIVES else self._reference(written, where, namespace, owner)
        if isinstance(written, list):
            return self._union(written, where, namespace, owner)
        if not isinstance(written, dict):
            remedy = 'Write "null" in quotes.' if written is None else "Write a type's name, a list or an object."
            message = "{owner} has {value} where a type belongs."
            return self._fault(where, message, remedy, owner=owner, value=shown(written))
        kind = "record" if written.get("type") == "error" else written.get("type")
        if not isinstance(kind, str):
            return self._untyped(written, where, owner)
        if kind not in (*PRIMITIVES, *_COMPLEX):
            return self._reference_in_object(written, where, namespace, owner)
        named = kind in NAMED and isinstance(written.get("name"), str)
        subject = f"The {kind} `{written['name']}`" if named else "The type"
        if owner != _WHOLE:
            subject = f"{subject} in {owner[0].lower()}{owner[1:]}"
        if not self._sound(kind, written, where, subject):
            broken = Type(_BROKEN, where, written)
            return self._named.setdefault(full_name(written, namespace), broken) if named else broken
        if named:
            return self._define(Type(kind, where, written, full_name(written, namespace)))
        parsed = Type(kind, where, written)
        if key := ELEMENT_KEYS.get(kind):
            parsed.parts = (self._inside(written[key], where.at(key), namespace, owner),)
        return parsed

    def _inside(self, written: Any, where: Location, namespace: str, owner: str) -> Type:
        if self._depth >= limits.FIELD_DEPTH:
            raise past_limit(where, "Types are nested more deeply than the limit of {limit} levels.", limit=self._depth)
        self._depth += 1
        parsed = self._type(written, where, namespace, owner)
        self._depth -= 1
        return parsed

    def _untyped(self, written: dict[str, Any], where: Location, owner: str) -> Type:
        if isinstance(written.get("type"), dict | list):
            message = "{owner} has a type wrapped in a second `type`."
            return self._fault(where.at("type"), message, 'Remove the outer `{"type": …}`.', owner=owner)
        remedy = 'Add one, such as `"type": "record"`.'
        if "schema" in written:
            remedy = "This looks like a schema registry's answer: save only the value of its `schema`."
        elif "protocol" in written:
            remedy = "This looks like a protocol: save only the list in its `types`."
        return self._fault(where, "{owner} has an object with no `type` where a type belongs.", remedy, owner=owner)

    def _union(self, written: list[Any], where: Location, namespace: str, owner: str) -> Type:
        if not written:
            return self._fault(where, "{owner} has an empty union.", "List at least one type.", owner=owner)
        branches: dict[str, Type] = {}
        for index, item in enumerate(written):
            branch = self._type(item, where.at(index), namespace, owner)
            if branch.kind == "union":
                self._fault(where.at(index), "{owner} has a union inside a union.", "Merge the two lists.", owner=owner)
            elif branch.tag in branches and branch.kind != _BROKEN:
                message = "{owner} has `{tag}` twice in its union."
                remedy = "Delete one, or wrap each in a record of its own."
                self._fault(where.at(index), message, remedy, owner=owner, tag=branch.tag)
            branches[branch.tag] = branch
        return Type("union", where, parts=tuple(branches.values()))

    def _define(self, new: Type) -> Type:
        if new.short_name in PRIMITIVES:
            message = "The {kind} `{name}` has the name of a primitive type."
            return self._fault(new.location.at("name"), message, "Rename it.", kind=new.kind, name=new.name)
        known = self._named.setdefault(new.name, new)
        if known is not new and known.location != new.location:
            fault = partial(self._fault, new.location.at("name"), name=new.name, other=known.location)
            if known.location.file == new.location.file:
                message = "The type `{name}` is defined twice: here and at {other}."
                fault(message, f'Write just "{new.name}" at its second use.')
            elif not same_text(known.written, new.written):
                message = "One schema uses two different definitions of `{name}`: here and at {other}."
                fault(message, "Keep one of them, or rename one.")
        if known is new and new.kind == "record":
            for index, written in enumerate(new.written["fields"]):
                self._add_field(new, written, new.location.at("fields", index), index)
        return known

    def _add_field(self, record: Type, written: Any, where: Location, index: int) -> None:
        name = written.get("name") if isinstance(written, dict) else None
        owner = f"The field `{name}`" if isinstance(name, str) else f"Field {index + 1}"
        owner += f" of `{record.short_name}`"
        if not isinstance(written, dict):
            remedy = 'Write it as `{"name": …, "type": …}`.'
            self._fault(where, "{owner} is {value}.", remedy, owner=owner, value=shown(written))
        elif self._sound("field", written, where, owner):
            if name in record.fields:
                remedy = "Delete or rename one of them."
                self._fault(where.at("name"), "{owner} is declared twice.", remedy, owner=owner)
            parsed = self._inside(written["type"], where.at("type"), record.namespace, owner)
            record.fields[written["name"]] = RecordField(written["name"], parsed, written, where)

    def _reference_in_object(self, written: dict[str, Any], where: Location, namespace: str, owner: str) -> Type:
        """Reads `{"type": "Money"}`, which Avro's Java library takes for `"Money"`."""
        parsed = self._reference(written["type"], where.at("type"), namespace, owner)
        if parsed.kind != _BROKEN and (lost := sorted(written.keys() - {"type"})):
            message = "{owner} gives `{key}` to a use of `{name}`, where Avro would ignore it."
            remedy = "Move it to the field, or to the type's definition."
            self._fault(where.at(lost[0]), message, remedy, owner=owner, key=lost[0], name=written["type"])
        return parsed

    def _reference(self, written: str, where: Location, namespace: str, owner: str) -> Type:
        name = types.qualify(written, namespace)
        known = self._named.get(name)
        if known and known.location.file == where.file:
            return known
        for candidate in dict.fromkeys((name, written)):
            own = self._names.in_file(where.source).get(candidate)
            if not own and (known := self._named.get(candidate)):
                return known
            try:
                found = own or self._names.in_file(self._root).get(candidate) or self._names.elsewhere(candidate, where)
            except FindingsError as error:
                self._faults += error.findings
                return Type(_BROKEN, where)
            if found:
                # With no namespace it joins its user's, as if pasted in: Avro has no way to name it from there.
                return self._type(found.written, found.location, found.name.rpartition(".")[0] or namespace, _WHOLE)
        return self._unknown(written, name, where, owner)

    def _unknown(self, written: str, name: str, where: Location, owner: str) -> Type:
        if written in _COMPLEX:
            shape = ", ".join(f'"{key}": …' for key in NEEDED[written])
            message = "{owner} has the bare word `{written}` as its type."
            remedy = f'Write `"type": {{"type": "{written}", {shape}}}`.'
            return self._fault(where, message, remedy, owner=owner, written=written)
        short, similar = written.rpartition(".")[2], self._names.like(name)
        namesakes = [other for other in similar if other.rpartition(".")[2] == short]
        if written in LOGICAL_TYPES:
            remedy = f'Write `{{"type": "{LOGICAL_TYPES[written][0]}", "logicalType": "{written}"}}`.'
        elif meant := _FOREIGN_NAMES.get(written) or next(iter(namesakes), None):
            remedy = f"Did you mean `{meant}`?"
        else:
            otherwise = "Define it here, or in an .avsc file under contracts/."
            built_in = did_you_mean(written, (*PRIMITIVES, *_COMPLEX), "")
            remedy = built_in or did_you_mean(name, (*self._named, *similar), otherwise)
        message = "{owner} has the type `{written}`, which is not one of Avro's and which no .avsc file defines."
        return self._fault(where, message, remedy, "dangling-reference", owner=owner, written=written)
