"""Checks how a record's value was written: in its event's encoding, and under the id of its event's schema."""

from collections.abc import Iterator

from eventbook.model.words import Phrase
from eventbook.model.writers import SchemaId
from eventbook.runtime.contract import Contract
from eventbook.runtime.errors import Fault, UnknownSchemaError
from eventbook.runtime.opener import Opened
from eventbook.runtime.traffic.kcat import Record
from eventbook.runtime.traffic.kinds import Problem, problem_of
from eventbook.runtime.writers import Writer, WriterBook
from eventbook.schemas.codecs import BinaryCodec, CodecError
from eventbook.schemas.framing import Frame

_NOT_BINARY = Problem("wrong-content-type", "The value is JSON, but the event's content type promises binary.")
_NOT_JSON = Problem("wrong-content-type", "The value is binary, but the event's content type promises JSON.")


def encoding_problems(
    record: Record, opened: Opened[Contract], contract: Contract, writers: WriterBook[Contract]
) -> Iterator[Problem]:
    if isinstance(record.payload, bytes) and contract.encoding and opened.is_json == (contract.encoding == "binary"):
        yield _NOT_BINARY if opened.is_json else _NOT_JSON
    schema_id = record.schema_id if opened.schema_id is None else opened.schema_id
    if schema_id is None:
        return
    if not writers.can_look_up(schema_id):
        yield not_looked_up(schema_id)
        return
    try:
        yield from _of_writer(schema_id, opened.writer or writers.writer(Frame(schema_id, b""))[0], contract)
    except UnknownSchemaError as error:
        yield problem_of("unknown-schema", error.faults[0])
    except CodecError as error:
        yield problem_of("unknown-schema", Fault("", error.cause))


def not_looked_up(schema_id: SchemaId) -> Problem:
    template = "The schema id {id} was not looked up, since no --registry was given."
    return Problem("unchecked-part", Phrase(template, id=schema_id))


def _of_writer(schema_id: SchemaId, writer: Writer[Contract], contract: Contract) -> Iterator[Problem]:
    """The id of a record that kcat has decoded is seen only here."""
    if contract in writer.exact:
        return
    if writer.exact:
        template = "The schema id {id} is that of `{other}`."
        yield Problem("unknown-schema", Phrase(template, id=schema_id, other=writer.exact[-1].label))
    elif isinstance(writer.codec, BinaryCodec) and contract not in writer.related:
        yield Problem("unknown-schema", Phrase("The schema id {id} is of another event.", id=schema_id))
    else:
        template = "The schema id {id} names a schema that is not in the catalog. The catalog's own judged the message."
        yield Problem("other-revision", Phrase(template, id=schema_id))
