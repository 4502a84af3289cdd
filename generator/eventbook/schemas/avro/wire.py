"""Reads Avro's binary encoding with fastavro, under a schema that takes the same bytes but lets fewer faults pass.

Under the writer's own schema, fastavro takes any byte for `true` and a negative index for one from the end, and
does not say which branch of a union it has read.
"""

from io import BytesIO
from typing import Any

import fastavro

from eventbook.model import limits
from eventbook.model.json_values import holds_at_most
from eventbook.model.words import Phrase, Words
from eventbook.schemas.avro.types import ELEMENT_KEYS, Type
from eventbook.schemas.codecs import TOO_DEEP, TOO_MANY_VALUES, CodecError

_NEGATIVE_INDEXES = 64
"""So many fit in one byte. A union ends in as many branches that no bytes can fill."""
_NO_BRANCH = {"type": "enum", "name": "NoBranch", "symbols": []}
_MISFIT = "is not Avro of the schema that it was read with: {reason}"


def is_choice(union: Type) -> bool:
    """In such a union, each value is read as `{"_N": value}`, where N is the index of its branch."""
    return sum(branch.kind != "null" for branch in union.parts) > 1


class WireReader:
    """An enum is read as its index, a boolean as its byte, and an item that takes no bytes as `None`."""

    def __init__(self, root: Type) -> None:
        self._names: dict[Type, str] = {}
        self._unfinished: set[Type] = set()
        self.is_recursive = False
        self._wrappers = 0
        self._weightless: dict[Type, bool] = {}
        self._has_weightless_items = False
        self._no_branch: Any = _NO_BRANCH
        self._schema = fastavro.parse_schema(
            {"type": "record", "name": "Whole", "fields": [{"name": "message", "type": self._written(root)}]}
        )

    def read(self, body: bytes) -> Any:
        stream = BytesIO(body) if len(body) <= limits.MESSAGE_VALUES // 2 else _CountedBytes(body)
        cause: Words | None = None
        try:
            datum: Any = fastavro.schemaless_reader(stream, self._schema, None)
        except EOFError:
            cause = Phrase(_MISFIT, reason="it ends too soon")
        except UnicodeError:
            cause = Phrase(_MISFIT, reason="it has a string that is not UTF-8")
        except RecursionError:
            cause = TOO_DEEP
        except (IndexError, ValueError, OverflowError):
            cause = Phrase(_MISFIT, reason="an index or a length is out of range")
        if cause:  # out here, so that the library's error, which may hold the message's bytes, is not chained to it
            raise CodecError(cause)
        if stream.tell() < len(body):
            raise CodecError(Phrase(_MISFIT, reason="bytes are left over"))
        if self._has_weightless_items and not holds_at_most(datum, limits.MESSAGE_VALUES):
            raise CodecError(TOO_MANY_VALUES)
        return datum["message"]

    def takes_no_bytes(self, type_: Type) -> bool:
        if type_ not in self._weightless:
            self._weightless[type_] = False  # a record that must hold itself has no values at all
            self._weightless[type_] = (
                all(self.takes_no_bytes(one.type) for one in type_.fields.values())
                if type_.kind == "record"
                else type_.kind == "null" or (type_.kind == "fixed" and not type_.size)
            )
        return self._weightless[type_]

    def _written(self, type_: Type) -> Any:
        if type_ in self._names:
            self.is_recursive |= type_ in self._unfinished
            return self._names[type_]
        if type_.kind == "union":
            wrap = is_choice(type_)
            branches = [self._wrapped(*pair) if wrap else self._written(pair[1]) for pair in enumerate(type_.parts)]
            first, self._no_branch = self._no_branch, _NO_BRANCH["name"]  # only its first use defines it
            return [*branches, first, *[self._no_branch] * (_NEGATIVE_INDEXES - 1)]
        if type_.kind == "array" and self.takes_no_bytes(type_.element):
            self._has_weightless_items = True
            return {"type": "array", "items": "null"}
        if type_.kind in ELEMENT_KEYS:
            return {"type": type_.kind, ELEMENT_KEYS[type_.kind]: self._written(type_.element)}
        if type_.kind not in ("record", "fixed", "boolean"):
            return "long" if type_.kind == "enum" else type_.kind
        name = self._names[type_] = f"Type{len(self._names)}"
        if type_.kind != "record":
            return {"type": "fixed", "name": name, "size": type_.size if type_.kind == "fixed" else 1}
        self._unfinished.add(type_)
        fields = [{"name": own, "type": self._written(one.type)} for own, one in type_.fields.items()]
        self._unfinished.remove(type_)
        return {"type": "record", "name": name, "fields": fields}

    def _wrapped(self, index: int, branch: Type) -> Any:
        self._wrappers += 1
        name = f"Branch{self._wrappers}"
        return {"type": "record", "name": name, "fields": [{"name": f"_{index}", "type": self._written(branch)}]}


class _CountedBytes(BytesIO):
    """One byte can stand for an object of hundreds, so a large message is stopped before it fills the memory."""

    reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads += 1
        if self.reads > limits.MESSAGE_VALUES:
            raise CodecError(TOO_MANY_VALUES)
        return super().read(size)
