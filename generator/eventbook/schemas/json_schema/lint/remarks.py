"""Walks a schema, and words its lint matters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from eventbook.model import paths
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.schema import Remark
from eventbook.model.suggest import nearest
from eventbook.model.words import Phrase
from eventbook.schemas.json_schema import keywords
from eventbook.schemas.json_schema.definition import Linked
from eventbook.schemas.json_schema.keywords import Node, kinds_in, referred
from eventbook.schemas.json_schema.lint.contradictions import is_contradictory
from eventbook.schemas.json_schema.reading.references import value_of
from eventbook.schemas.json_schema.rows import conditions
from eventbook.schemas.json_schema.rows.folding import Folding

_COMMON_FORMATS = (
    *("date-time", "date", "time", "duration", "email", "hostname"),
    *("ipv4", "ipv6", "uri", "uri-reference", "uuid"),
)
_KNOWN_FORMATS = frozenset({*_COMMON_FORMATS, "iri", "iri-reference", "idn-email", "idn-hostname"})
_IGNORED, _MISSPELT = "ignored-keyword", "misspelt-keyword"
_NO_KEYWORD = "`{keyword}` is not a keyword. Did you mean `{meant}`?"
_SPELLINGS = tuple(sorted(keywords.KNOWN - {"id"}))
_OF_OTHER_TOOLS = frozenset({"example", "comment", "comments", "schema", "self", "version", "name"})
_SYNONYMS = {"min": "minimum", "max": "maximum", "regex": "pattern", "regexp": "pattern"}
_IN_PLACE = frozenset({"$ref", "allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas"})
_FOR_OTHER_FIELDS = ("additionalProperties", "unevaluatedProperties", "patternProperties")
_FOR_EACH = {
    **dict.fromkeys(("items", "unevaluatedItems"), paths.Each.ITEM),
    **dict.fromkeys(("additionalProperties", "unevaluatedProperties"), paths.Each.VALUE),
}
_OTHER_MEMBERS = frozenset({"prefixItems", "patternProperties", *_FOR_EACH}) - {"additionalProperties"}
_UNDERSTOOD = keywords.KNOWN | {"x-classification"}
_TYPE_ASKED = {
    **{keyword: kind for keyword, kind in keywords.BOUNDS.items() if keyword not in keywords.ANNOTATIONS},
    "items": "array",
    "properties": "object",
}
_STRUCTURE = keywords.HOLDS_SCHEMAS | {"$ref", "required"}
_Steps = tuple[paths.Step, ...]


def remarks(schema: Linked, root: str) -> Sequence[Remark]:
    ignored = [remark for one in schema.used for keyword in one.ignored if (remark := _on_ignored(*keyword))]
    of_reading = [remark for one in schema.used for remark in one.remarks]
    return [*of_reading, *_on_empty(schema), *ignored, *_Walk(schema).remarks(paths.parse(root))]


def _on_empty(schema: Linked) -> Iterator[Remark]:
    """A definition inside a schema may well allow anything. A whole document that does is seldom meant as a schema."""
    for one in schema.used:
        is_document = one is schema.root or not one.location.pointer
        if is_document and keywords.says_nothing(one.node) and not one.remarks:
            written = value_of(one.location)
            message = "This has no keyword that a value could fail, so it allows anything and no change can break it."
            if not written.keys().isdisjoint(("openapi", "swagger", "asyncapi", *keywords.CONTAINERS)):
                message = "This holds schemas, but is none itself, so it allows anything and no change can break it."
            yield Remark("empty-schema", Phrase(message), one.location)


@lru_cache(maxsize=4096)
def _meant(written: str, known: tuple[str, ...], cutoff: float = 0.8) -> str | None:
    same_letters = (one for one in known if sorted(one.lower()) == sorted(written.lower()))
    return next(same_letters, None) or nearest(written, known, cutoff)


def _on_ignored(keyword: str, where: Location, draft: str | None) -> Remark | None:
    value, rule, meant = value_of(where), _IGNORED, None
    if draft and keyword in keywords.NOT_IN_DRAFT[draft]:
        message = "`{keyword}` has no effect in {draft}."
    elif not keywords.is_in_draft(keyword, value, draft):
        message = "`{keyword}` is written as in another draft, and has no effect in {draft}."
    elif draft:
        message = "`{keyword}` has no effect beside `$ref` in {draft}."
    elif keyword == "nullable" and not isinstance(value, dict):
        message = "`nullable` has no effect unless it is `true` or `false`, without quotes."
    elif keyword == "discriminator" and not (isinstance(value, dict) and "type" in value):
        message = "`discriminator` has no effect unless it is a property's name, or has a `propertyName`."
    elif keyword in _OF_OTHER_TOOLS:
        return None
    elif keyword in _SYNONYMS and not isinstance(value, dict):
        message, meant = _NO_KEYWORD, _SYNONYMS[keyword]
    elif meant := _meant(keyword, _SPELLINGS):
        message, rule = _NO_KEYWORD, _MISSPELT
    elif isinstance(value, dict) and not value.keys().isdisjoint(("type", "$ref")):
        message = "`{keyword}` looks like a field, but stands outside `properties`."
    else:
        return None
    return Remark(rule, Phrase(message, keyword=keyword, draft=draft, meant=meant), where)


@lru_cache(maxsize=4096)
def _idle_keywords(keys: tuple[str, ...], types: str | tuple[str, ...], format_: str | None) -> Sequence[str]:
    """Finds the keywords that do nothing. It goes by a schema's form alone, and a catalog has few forms."""
    allowed = kinds_in(types) | ({"number"} if "integer" in types else set())
    idle = ["format"] if format_ and format_ not in _KNOWN_FORMATS and _meant(format_, _COMMON_FORMATS, 0.85) else []
    idle += [key for key in keys if types and key in _TYPE_ASKED and _TYPE_ASKED[key] not in allowed]
    return idle + [key for key in sorted(set(keys) - _UNDERSTOOD) if _meant(key, ("x-classification",), 0.9)]


class _Walk:
    """Visits each place in a message once, with all the schemas that apply to it."""

    def __init__(self, schema: Linked) -> None:
        self._schema = schema
        self._folding = Folding(schema.definitions)
        self._seen: set[int] = set()

    @cached_property
    def _places(self) -> Mapping[int, Location]:
        return self._schema.places

    def remarks(self, root: _Steps) -> Iterator[Remark]:
        queue: list[tuple[_Steps, list[Any]]] = [(root, [self._schema.root.node])]
        contradictions = {root: self._schema.location} if self._schema.root.node is False else {}
        for steps, given in queue:
            nodes, fresh = self._applying(given), []
            has_structure = steps is root
            for node in nodes:
                if id(node) not in self._seen:
                    self._seen.add(id(node))
                    fresh.append(node)
                    has_structure = has_structure or not _STRUCTURE.isdisjoint(node)
                    types = tuple(node["type"]) if type(node.get("type")) is list else node.get("type", ())
                    for key in _idle_keywords(tuple(node), types, node.get("format")):
                        yield self._on_idle(node, key, paths.write(steps))
                    if is_contradictory(node, self._schema.definitions):
                        contradictions[steps] = self._where(node)
            if has_structure:
                yield from self._on_object(nodes, fresh, paths.write(steps), is_root=steps is root)
                queue += [((*steps, step), below) for step, below in _children(nodes)]
        explained = {own[:length] for own in contradictions for length in range(len(own))}  # by one further down
        for steps, where in contradictions.items():
            if steps not in explained:
                message = Phrase("No value can satisfy {subject}.", subject=_named(path := paths.write(steps)))
                yield Remark("unsatisfiable-schema", message, where, path)

    def _where(self, node: Node) -> Location:
        return self._places.get(id(node), self._schema.location)

    def _applying(self, given: list[Any]) -> list[Node]:
        """Gives the schemas given, and those that they apply to the same value. `if` and `not` only ask."""
        if len(given) == 1 and isinstance(given[0], dict) and _IN_PLACE.isdisjoint(given[0]):
            return given
        return [node for node in reached(given, self._in_place) if isinstance(node, dict)]

    def _in_place(self, node: Any) -> list[Any]:
        parts = [child for steps, child in keywords.subschemas(node) if steps[0] in _IN_PLACE]
        return referred(node, self._schema.definitions) + parts

    def _on_idle(self, node: Node, key: str, path: str) -> Remark:
        if key == "format":
            message = "`{format}` is not a format, so nothing checks it. Did you mean `{meant}`?"
            wording = Phrase(message, format=node[key], meant=_meant(node[key], _COMMON_FORMATS, 0.85))
        elif key in _TYPE_ASKED:
            message = "`{keyword}` applies only to {type}s, so it has no effect on {subject}."
            wording = Phrase(message, keyword=key, type=_TYPE_ASKED[key], subject=_named(path))
        else:
            wording = Phrase("`{keyword}` classifies nothing. Did you mean `x-classification`?", keyword=key)
        return Remark(_IGNORED if key in _UNDERSTOOD else _MISSPELT, wording, self._where(node).at(key), path)

    def _on_object(self, nodes: list[Node], fresh: list[Node], path: str, *, is_root: bool) -> Iterator[Remark]:
        declared = {name for node in nodes for name in node.get("properties", ())}
        others = [node[key] for node in nodes for key in _FOR_OTHER_FIELDS if key in node]
        is_map = any(isinstance(one, dict) and one for one in others)
        for node in fresh:
            for index, name in enumerate(node.get("required", ())):
                if name not in declared and not is_map:
                    meant = nearest(name, declared) if len(declared) < 500 else None
                    message = "`{name}` is required, but is not a property of {subject}."
                    wording = Phrase(message, name=name, subject=_named(path))
                    if meant:
                        wording = Phrase("{fault} Did you mean `{meant}`?", fault=wording, meant=meant)
                    where = self._where(node).at("required", index)
                    yield Remark("required-not-declared", wording, where, paths.join(path, name))
            choice = "anyOf" if "discriminator" in node and "oneOf" not in node else "oneOf"
            if choice in node and not self._is_discriminated(node[choice]):
                wording = Phrase("No property tells the variants of {subject} apart.", subject=_named(path))
                yield Remark("missing-discriminator", wording, self._where(node).at(choice), path)
        if is_map or False in others:
            return
        # A free-form object is a choice for one field, but as the whole payload it is no contract.
        owners = [node for node in nodes if node.get("properties")]
        owners += [node for node in nodes if is_root and node.get("type") == "object"]
        for owner in owners[:1]:
            message = "`{path}` allows undeclared fields." if path else "The message allows undeclared fields."
            yield Remark("open-schema", Phrase(message, path=path), self._where(owner), path)

    def _is_discriminated(self, variants: list[Any]) -> bool:
        shapes = map(self._folding.of, variants)
        members = [values for shape in shapes if (values := self._folding.values_by_name(shape))]
        return len(members) < 2 or conditions.tag_of(members) is not None


def _named(path: str) -> str:
    return f"`{path}`" if path else "the message"


def _children(nodes: Sequence[Node]) -> Iterable[tuple[paths.Step, list[Any]]]:
    """Gives the places directly below, each with the schemas given for it."""
    members: list[tuple[paths.Step, Any]] = []
    for node in nodes:
        members += node.get("properties", {}).items()
        if node.get("additionalProperties") or not _OTHER_MEMBERS.isdisjoint(node):
            members += enumerate(node.get("prefixItems", ()))
            members += [(paths.Each.VALUE, child) for child in node.get("patternProperties", {}).values()]
            members += [(step, node[keyword]) for keyword, step in _FOR_EACH.items() if keyword in node]
    return grouped(member for member in members if isinstance(member[1], dict)).items()
