"""Says what an event's content type promises of its bytes."""

import re
from typing import Literal

from eventbook.schemas.codecs import BinaryCodec, Codec

Encoding = Literal["json", "own-json", "binary"]
"""`own-json` is a language's own JSON encoding, such as Avro's with its wrapped unions."""

_WORD = re.compile(r"[a-z0-9]+")
_CHARSET = re.compile(r';\s*charset\s*=\s*"?([^";\s]*)')
_WRAPPED_FORMATS = frozenset({"cloudevents", "grpc", "container", "ocf", "delimited", "text", "yaml", "xml", "gzip"})
"""A media type with one of these words promises more than, or something other than, one bare message."""


def is_json(content_type: str) -> bool:
    media_type = content_type.partition(";")[0].strip().lower()
    return media_type == "json" or media_type.endswith(("/json", "+json", "-json"))


def encoding_of(content_type: str | None, codec: Codec) -> Encoding | None:
    """Gives `None` for a content type that the schema's language cannot produce."""
    if content_type is None:
        return "binary" if isinstance(codec, BinaryCodec) else "json"
    lowered = content_type.lower()
    words = _WORD.findall(lowered.partition(";")[0])
    names_language = isinstance(codec, BinaryCodec) and any(word in codec.media_words for word in words)
    if is_json(lowered):
        charset = _CHARSET.search(lowered)
        if charset and charset[1] not in ("utf-8", "utf8"):
            return None
        return "own-json" if names_language else "json"
    if isinstance(codec, BinaryCodec) and words == ["application", "octet", "stream"]:
        return "binary"
    return "binary" if names_language and _WRAPPED_FORMATS.isdisjoint(_WORD.findall(lowered)) else None
