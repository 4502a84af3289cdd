"""Finds what is wrong with a message, given as plain values, for one event version."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, get_args
from zlib import crc32

from eventbook.model import limits
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.schema import MORE, UNDECLARED, Schema, ViolationKind
from eventbook.model.writers import WriterSchema
from eventbook.runtime.encodings import Encoding, sent_as
from eventbook.runtime.errors import ContractError, Fault, InvalidMessageError
from eventbook.runtime.faults import distinct, fault_at, fault_of
from eventbook.runtime.identity import getter, version_of
from eventbook.runtime.messages import Problems
from eventbook.schemas.codecs import BinaryCodec, Codec, CodecError, Decoder, Revision
from eventbook.schemas.languages import BY_NAME
from eventbook.schemas.layout import Layout

IMAGINED_IDS = 2**31
"""A registry's ids are signed numbers of 32 bits, so they all lie below this one."""


class Check:
    """A check is the part of a `Contract` that knows nothing of the catalog's other events."""

    def __init__(self, entry: Event) -> None:
        self.type: str = entry.type
        self.version: int | str = entry.version.value
        self.topic: str = entry.topic
        self.label: str = entry.label
        self.entry = entry
        self._decoders: dict[Codec, Decoder] = {}
        self._version_path = entry.envelope.version if entry.envelope else None
        self._version_in = getter(self._version_path)

    @cached_property
    def schema(self) -> Schema:
        own, whole = self.entry.schema, self.entry.message
        if own is None or whole is None:
            raise ContractError("`{event}` has no schema, so its messages cannot be checked.", event=self.label)
        if own.faults:
            wording = "`{event}` cannot be checked, since its schema cannot be read: {file}:{line}: {cause}"
            fault = own.faults[0]
            raise ContractError(wording, event=self.label, file=fault.file, line=fault.line or 1, cause=fault.wording)
        if own.source_text is not None:
            wording = "`{event}` cannot be checked, since eventbook does not read {language}."
            raise ContractError(wording, event=self.label, language=own.language)
        return whole

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.schema.flatten())

    @cached_property
    def codec(self) -> Codec | None:
        """An event with no schema that eventbook reads has none."""
        schema = self.entry.message
        if self.entry.schema is None or schema is None or schema.source_text is not None:
            return None
        load_codec = BY_NAME[schema.language].codec
        return load_codec()(schema) if load_codec else None

    @cached_property
    def encoding(self) -> Encoding | None:
        """Says how its messages are sent. It is `None` where eventbook cannot send them."""
        return sent_as(self.entry, self.codec) if self.codec else None

    @property
    def binary_codec(self) -> BinaryCodec:
        assert isinstance(self.codec, BinaryCodec)
        return self.codec

    def require_encoding(self) -> Encoding:
        if self.encoding is None:
            wording = (
                "`{event}` has the content type `{content_type}`, which eventbook cannot write or read for {language}."
            )
            language = self.schema.language
            raise ContractError(wording, event=self.label, content_type=self.entry.content_type, language=language)
        return self.encoding

    def decoded(self, body: bytes, writer: Codec | None = None) -> Any:
        """Decodes what `writer`, or else its own schema, has encoded. Raises `InvalidMessageError`."""
        writer = writer or self.binary_codec
        if writer not in self._decoders:
            self._decoders[writer] = self.binary_codec.decoder(writer)
        try:
            return self._decoders[writer](body)
        except CodecError as error:
            refusal = self.refusal(error)
        raise refusal

    def refusal(self, error: CodecError) -> InvalidMessageError:
        return InvalidMessageError([fault_at(self.layout, error.place, error.cause)], self.label)

    @cached_property
    def imagined(self) -> Mapping[Revision, tuple[int, WriterSchema]]:
        """Gives the later revisions that its contract tests are written with, under ids that no registry gives."""
        if self.encoding != "binary":
            return {}
        schemas = {revision: self.binary_codec.imagined(revision) for revision in get_args(Revision)}
        return {
            revision: (IMAGINED_IDS | crc32(f"{self.label} {revision}".encode()), schema)
            for revision, schema in schemas.items()
            if schema
        }

    def enforce(self, data: Any, problems: Problems, allow_undeclared: bool) -> None:
        """Raises `InvalidMessageError` for any fault. `problems` are the values that JSON could not carry."""
        faults = self.faults(data)
        if not allow_undeclared and (undeclared := self.undeclared(data)):
            faults = distinct(faults + undeclared)
        if problems:
            not_json = self._named(problems)
            explained = {fault.field for fault in not_json}
            faults = distinct(not_json + [one for one in faults if one.field not in explained or one.kind != "invalid"])
        if faults:
            raise InvalidMessageError(faults, self.label)

    def faults(self, data: Any, schema: Schema | None = None) -> list[Fault]:
        """Judges a message by `schema`, or else by the event's schema as it is written."""
        violations = (schema or self.schema).violations(data)
        faults = distinct(fault_of(self.layout, one) for one in violations) if violations else []
        # The schema pins only an integer version, since `1.0` and `v1` may both spell another.
        stated = self._version_in(data) if self._version_path else NOTHING
        if stated is NOTHING or (type(stated) is int and stated == self.version):
            return faults
        if version_of(stated) != self.entry.version and all(one.field != self._version_path for one in faults):
            faults.append(Fault(self._version_path or "", f"must be version {self.version}"))
        return faults

    def undeclared(self, data: Any) -> list[Fault]:
        """Finds the undeclared fields that an open schema lets through, among others."""
        places = self.schema.undeclared(data)
        return self._named([(place, UNDECLARED) for place in places], "undeclared") if places else []

    def _named(self, problems: Problems, kind: ViolationKind = "invalid") -> list[Fault]:
        listed = problems[: limits.MESSAGE_FAULTS]
        of_record = kind == "undeclared"
        faults = distinct(fault_at(self.layout, place, cause, kind, of_record=of_record) for place, cause in listed)
        return [*faults, fault_of(self.layout, MORE)] if len(problems) > len(listed) else faults
