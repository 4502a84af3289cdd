"""Says what an event's content type promises of its bytes."""

import re
from typing import Literal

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


def is_json(content_type: str) -> bool:
    media_type = content_type.partition(";")[0].strip().lower()
    return media_type == "json" or media_type.endswith(("/json", "+json", "-json"))


def encoding_of(event: Event, codec: Codec) -> Encoding | None:
    """Gives `None` for a content type that the schema's language cannot produce."""
    binary = codec if isinstance(codec, BinaryCodec) else None
    if event.content_type is None:
        return "binary" if binary else "json"
    content_type = event.content_type.lower()
    media_type = content_type.partition(";")[0].strip()
    names_language = binary is not None and any(word in binary.media_words for word in _WORD.findall(media_type))
    # JSON is text and bytes too, but a string would get quotes that such a content type does not promise.
    is_vague = not binary and media_type in (_ANY_BYTES, "text/plain") and not _is_a_string(event)
    if is_json(content_type) or is_vague:
        charset = _CHARSET.search(content_type)
        if charset and charset[1] not in ("utf-8", "utf8"):
            return None
        return "own-json" if names_language else "json"
    is_bare = _WRAPPED_FORMATS.isdisjoint(_WORD.findall(_NAMED_MESSAGE.sub("", content_type)))
    return "binary" if (binary and media_type == _ANY_BYTES) or (names_language and is_bare) else None


def _is_a_string(event: Event) -> bool:
    return not event.envelope and event.root is not None and "string" in event.root.types
