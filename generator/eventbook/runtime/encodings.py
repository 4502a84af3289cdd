"""Says what an event's content type promises of its bytes."""

import re
from typing import Literal

from eventbook.model.content_types import is_json, media_type_of
from eventbook.model.event import Event
from eventbook.schemas.codecs import BinaryCodec, Codec

Encoding = Literal["json", "own-json", "binary"]
"""`own-json` is a language's own JSON encoding, such as Avro's with its wrapped unions."""

_ANY_BYTES = "application/octet-stream"
_WORD = re.compile(r"[a-z0-9]+")
_NAMED_MESSAGE = re.compile(r";\s*(proto|messagetype)\s*=[^;]*")
_CHARSET = re.compile(r';\s*charset\s*=\s*"?([^";\s]*)')
_WRAPPED_FORMATS = frozenset({"cloudevents", "grpc", "container", "ocf", "delimited", "text", "yaml", "xml", "gzip"})
"""A media type with one of these words promises more than, or something other than, one bare message."""


def encoding_of(content_type: str | None, codec: Codec) -> Encoding | None:
    """Gives `None` for a content type that the schema's language cannot produce."""
    binary = codec if isinstance(codec, BinaryCodec) else None
    if content_type is None:
        return "binary" if binary else "json"
    content_type, media_type = content_type.lower(), media_type_of(content_type)
    names_language = binary is not None and any(word in binary.media_words for word in _WORD.findall(media_type))
    if is_json(content_type):
        return None if not _is_utf8(content_type) else "own-json" if names_language else "json"
    is_bare = _WRAPPED_FORMATS.isdisjoint(_WORD.findall(_NAMED_MESSAGE.sub("", content_type)))
    return "binary" if (binary and media_type == _ANY_BYTES) or (names_language and is_bare) else None


def sent_as(event: Event, codec: Codec) -> Encoding | None:
    """JSON is also plain text, and bytes. But a string would get quotes that those content types do not promise."""
    content_type = event.content_type
    if (
        content_type
        and not isinstance(codec, BinaryCodec)
        and media_type_of(content_type) in (_ANY_BYTES, "text/plain")
    ):
        is_string = not event.envelope and event.root is not None and "string" in event.root.types
        return "json" if _is_utf8(content_type) and not is_string else None
    return encoding_of(content_type, codec)


def _is_utf8(content_type: str) -> bool:
    charset = _CHARSET.search(content_type.lower())
    return charset is None or charset[1] in ("utf-8", "utf8")
