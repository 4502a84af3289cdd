"""Mends the text that a registry prints from a descriptor, where that is not what its author wrote."""

import re

_RESERVED = re.compile(r'^(?P<margin>[ \t]*)reserved (?P<items>(?=[^;\n]*")[^;\n]*);', re.MULTILINE)
_REPEATED_ENTRY = re.compile(
    r"^(?P<margin>[ \t]+)repeated (?P<type>(?:[\w.]*\.)?(?P<entry>\w+Entry)) (?P<name>\w+) =", re.MULTILINE
)
_ENTRY_BODY = (
    r"\s+(?P<marked>option map_entry = true;\s+)?(?:optional )?(?P<key>\w+) key = 1;"
    r"\s+(?:optional )?(?P<value>[\w.]+) value = 2;\s+"
)


def as_written(text: str) -> str:
    return _with_maps(with_reservations_apart(text))


def with_reservations_apart(text: str) -> str:
    """Karapace prints `reserved 9, "old";`, which protoc refuses."""

    def apart(found: re.Match[str]) -> str:
        items = [item.strip() for item in found["items"].split(",")]
        kinds = [item for item in items if item[:1].isdigit()], [item for item in items if not item[:1].isdigit()]
        return found["margin"] + " ".join(f"reserved {', '.join(kind)};" for kind in kinds) if all(kinds) else found[0]

    return _RESERVED.sub(apart, text)


def _with_maps(text: str) -> str:
    """Karapace prints a map as a list of the entry type that protoc made for it, and names that type in full."""
    for field in reversed(list(_REPEATED_ENTRY.finditer(text))):
        generated = "".join(word[:1].upper() + word[1:] for word in field["name"].split("_")) + "Entry"
        declared = re.compile(rf"\n+{field['margin']}message {field['entry']} {{(?:{_ENTRY_BODY}}})?")
        entry = declared.search(text, field.end()) if field["entry"] == generated else None
        if entry and entry["key"] and (entry["marked"] or field["type"].startswith(".")):
            as_map = f"{field['margin']}map<{entry['key']}, {entry['value']}> {field['name']} ="
            text = text[: field.start()] + as_map + text[field.end() : entry.start()] + text[entry.end() :]
    return text
