"""Tells what a content type says of a message's encoding."""


def media_type_of(content_type: str) -> str:
    """Gives it in lower case, without its parameters."""
    return content_type.partition(";")[0].strip().lower()


def is_json(content_type: str) -> bool:
    media_type = media_type_of(content_type)
    return media_type == "json" or media_type.endswith(("/json", "+json", "-json"))
