"""Tells what a content type says of a message's encoding."""


def is_json(content_type: str) -> bool:
    media_type = content_type.partition(";")[0].strip().lower()
    return media_type == "json" or media_type.endswith(("/json", "+json", "-json"))
