"""Times the gate on the changes that are hardest for it: one that every event shares, and one in a large choice."""

from catalogs import add_a_field, commit, made
from measure import EVENTBOOK, measure
from synthetic import LANGUAGES, write

_TEXT = {"type": "string", "maxLength": 10}
VARIANTS = {
    "a tag": lambda index, text: {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"const": f"kind{index}"}, "id": _TEXT, f"field{index}": text},
    },
    "a required field": lambda index, text: {
        "type": "object",
        "required": [f"field{index}"],
        "additionalProperties": False,
        "properties": {f"field{index}": text},
    },
    "their value": lambda index, text: {"const": f"value{index}-{text['maxLength']}"},
}


def shared_changes(folder, runs, events=1000):
    """Gives what changed, the cost of `check`, and that of `check --against`."""
    shared = [("The envelope", "json-schema", "envelope-v1.schema.json")]
    shared += [(f"A shared type, {name}", name, f"money-v1{suffix}") for name, (suffix, _) in LANGUAGES.items()]
    for what, language, file in shared:
        root = made(folder, events=events, seed=3, language=language)
        commit(root)
        add_a_field(root / "contracts/events/common" / file)
        measure([*EVENTBOOK, "generate"], root)
        yield what, *(measure([*EVENTBOOK, "check", *base], root, runs) for base in ((), ("--against", "HEAD")))


def narrowed_variant(folder, runs, variant, count):
    for name, edited in (("old", _TEXT), ("new", _TEXT | {"maxLength": 5})):
        variants = [variant(index, edited if index == count // 2 else _TEXT) for index in range(count)]
        write(folder / f"{name}.schema.json", {"oneOf": variants})
    return measure([*EVENTBOOK, "diff", "old.schema.json", "new.schema.json"], folder, runs, statuses=(1,))
