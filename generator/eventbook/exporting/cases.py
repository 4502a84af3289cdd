"""Turns an event's contract tests into files, and into items of the index."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from eventbook.files.json_writer import json_file
from eventbook.model.errors import EventbookError, FindingsError
from eventbook.render.names import digest
from eventbook.runtime.contract import Case, Contract
from eventbook.runtime.errors import InvalidMessageError, OtherEventError
from eventbook.schemas.languages import BY_NAME

CASES = "cases"
BINARY = ".bin"
NOT_JSON = b'{"cutOff": "This stands in for a sample that is not sound JSON.'
"""Secrets can be found only in a sample that parses, so no other is copied."""
_JSON = "application/json"
_VERDICTS = {None: "accept", InvalidMessageError: "refuse", OtherEventError: "skip"}
_LONGEST_NAME = 100


class ExportedCase(NamedTuple):
    item: Mapping[str, Any]
    files: Mapping[str, bytes]


def exported_cases(contract: Contract, name: str, content_type: str | None) -> Iterator[ExportedCase]:
    """`name` is that of the event's files, and `content_type` that of its messages."""
    _refuse_broken_samples(contract)
    cases = contract.cases()
    for case, stem in zip(cases, _stems(cases), strict=True):
        yield _exported(case, name, f"{CASES}/{name}/{stem}", content_type)


def _exported(case: Case, name: str, stem: str, content_type: str | None) -> ExportedCase:
    contract = case.contract
    if isinstance(case.message, bytes):
        case = replace(case, message=NOT_JSON, raw=NOT_JSON, error=InvalidMessageError)
    is_binary = contract.encoding == "binary" and not _is_sent_as_json(case)
    file, as_json, writer = stem + (BINARY if is_binary else ".json"), f"{stem}.json", None
    files = {file: case.raw}
    if is_binary:
        files[as_json] = json_file(case.message).encode()
    if case.writer:
        writer = f"{stem}{BY_NAME[case.writer.language].standalone_suffix}"
        files[writer] = case.writer.text.encode()
    key = None
    with suppress(EventbookError):  # a message that is meant to be broken may have none
        key = contract.key(case.message)
    item = {
        "id": case.id,
        "event": name,
        "verdict": _VERDICTS[case.error],
        "file": file,
        "contentType": content_type if is_binary or contract.encoding in ("json", "own-json") else _JSON,
        "topic": contract.topic,
        "key": key,
        "headers": case.headers,
        "asJson": as_json,
        "schemaId": case.schema_id,
        "writerSchema": writer,
    }
    return ExportedCase(item, files)


def _is_sent_as_json(case: Case) -> bool:
    """An invalid sample that no encoder would write stays JSON."""
    try:
        return isinstance(case.message, bytes) or json.loads(case.raw) == case.message
    except ValueError:
        return False


def _refuse_broken_samples(contract: Contract) -> None:
    for sample in contract.entry.valid_samples:
        if faults := contract.faults(sample.data):
            raise FindingsError.at(
                sample.location,
                "valid-sample-fails",
                "No contract tests can be made of this sample, which is not a valid `{event}`: {fault}",
                "Mend it. If `eventbook lint` finds a secret there, put a placeholder that fits the schema.",
                event=contract.label,
                fault=faults[0],
            )


def _stems(cases: Sequence[Case]) -> Iterator[str]:
    """An id holds labels and field paths, which a file's name may not be able to."""
    labels = [case.id.removeprefix(f"{case.contract.type}-v{case.contract.version}-") for case in cases]
    stems = [re.sub(r"[^A-Za-z0-9._-]+", "_", label.replace("[]", ""))[:_LONGEST_NAME] for label in labels]
    uses = Counter(map(str.lower, stems))
    for stem, label in zip(stems, labels, strict=True):
        yield stem if uses[stem.lower()] == 1 else f"{stem}-{digest(label)}"
