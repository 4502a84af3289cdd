"""Rewrites a schema of any draft as 2020-12, so that later code sees one dialect."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Pointer
from eventbook.schemas.json_schema import keywords
from eventbook.schemas.json_schema.definition import Definition, Ignored
from eventbook.schemas.json_schema.keywords import DEFINITIONS, HOLDS_DATA, HOLDS_LIST, HOLDS_MAP, HOLDS_ONE, Node
from eventbook.schemas.json_schema.reading.discriminator import property_of
from eventbook.schemas.json_schema.reading.nullable import NULLABLE, or_null
from eventbook.schemas.validator import is_pattern

_LENIENT = re.compile(r"\\[pPu]\{\w+\}|\\.|\[(?>\\.|[^\]\\])*+\]?|\{[0-9]+,?[0-9]*\}|[{}]", re.DOTALL)
_CLASSES = frozenset("\\" + letter for letter in "dDsSwW")
_EXCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
_SAME_IN_EVERY_DRAFT = HOLDS_DATA - keywords.NOT_IN_DRAFT["draft-04"] - {*_EXCLUSIVE, "pattern"}
_ALLOWED_BESIDE_REFERENCE = keywords.ANNOTATIONS | keywords.IDENTIFIERS | {"$ref", *keywords.CONTAINERS}
_EVERY_KEY = ("", ".*", "^.*", ".*$", "^")
_CARRIES_NO_MEANING = re.compile(
    r"(x-)?(classification|examples?|comments?|description|markdownDescription|title|summary|tags|externalDocs"
    r"|schema|version|name|order|propertyOrder|stoplight|parser-.*|json-schema.*)"
)


@dataclass
class Normaliser:
    """Fills in one definition. Values of the wrong shape pass through, for the meta-schema to refuse."""

    definition: Definition
    refer: Callable[[str, Location], Definition]
    """It is given a reference and that reference's own place."""
    define: Callable[[Location], Definition]
    on_discriminator: Callable[[Node, Location], None]

    def schema(self, written: Any, pointer: Pointer, draft: str | None) -> Any:
        if not isinstance(written, dict):
            return written
        where = Location(self.definition.location.source, pointer)
        is_modern = _SAME_IN_EVERY_DRAFT.issuperset(written)
        node = written if is_modern else self._rewrite(written, where, keywords.draft_of(written) or draft)
        self.definition.places[id(node)] = where
        return node

    def _rewrite(self, written: Node, where: Location, draft: str | None) -> Node:
        node: Node = {}
        meanings: Node = {}
        stands_alone = draft in keywords.REFERENCE_STANDS_ALONE and "$ref" in written
        for keyword, value in written.items():
            if stands_alone and keyword in keywords.KNOWN and keyword not in _ALLOWED_BESIDE_REFERENCE:
                self.definition.ignored.append(Ignored(keyword, where.at(keyword), draft))
            elif not keywords.is_in_draft(keyword, value, draft):
                self.definition.ignored.append(Ignored(keyword, where.at(keyword), draft))
                meanings[keyword] = value  # its author still means something by it
            elif keyword in HOLDS_DATA:
                node[keyword] = value
            elif keyword in keywords.HOLDS_SCHEMAS:
                node[keyword] = self._children(keyword, value, (*where.pointer, keyword), draft)
            elif keyword in NULLABLE and isinstance(value, bool):
                continue
            elif keyword == "discriminator" and (tag := property_of(written)):
                node[keyword] = tag
                self.on_discriminator(node, where)
            elif keyword.startswith("x-"):
                node[keyword] = meanings[keyword] = value
            elif keyword not in keywords.KNOWN:
                self.definition.ignored.append(Ignored(keyword, where.at(keyword)))
                if not isinstance(value, dict):  # which would be a place for definitions, or for a tool's settings
                    meanings[keyword] = value
            else:
                self._structural(node, keyword, value, where, draft)
        _modernise(node)
        if isinstance(node.get("pattern"), str):
            node["pattern"] = self._pattern(node["pattern"], where.at("pattern"))
        if isinstance(patterns := node.get("patternProperties"), dict):
            place = where.at("patternProperties")
            node["patternProperties"] = {self._pattern(key, place.at(key)): child for key, child in patterns.items()}
            _as_plain_map(node)
        if any(written.get(keyword) is True for keyword in NULLABLE):
            self.definition.places[id(node)] = where
            node = or_null(node)
        if meant := [pair for pair in meanings.items() if not _CARRIES_NO_MEANING.fullmatch(pair[0])]:
            self.definition.meanings[id(node)] = tuple(meant)
        return node

    def _children(self, keyword: str, value: Any, pointer: Pointer, draft: str | None) -> Any:
        if isinstance(value, list) and (keyword in HOLDS_LIST or keyword == "items"):
            return [self.schema(child, (*pointer, index), draft) for index, child in enumerate(value)]
        if isinstance(value, dict) and keyword in HOLDS_MAP:
            return {name: self.schema(child, (*pointer, name), draft) for name, child in value.items()}
        return self.schema(value, pointer, draft) if keyword in HOLDS_ONE else value

    def _structural(self, node: Node, keyword: str, value: Any, where: Location, draft: str | None) -> None:
        if keyword in keywords.REFERENCES:
            self._reference(node, value, where.at(keyword))
        elif keyword in keywords.CONTAINERS and isinstance(value, dict):
            self.definition.holds += [self.define(where.at(keyword, name)) for name in value]
        elif keyword == "dependencies" and isinstance(value, dict):
            for name, needs in value.items():
                modern = node.setdefault("dependentRequired" if isinstance(needs, list) else "dependentSchemas", {})
                if isinstance(modern, dict):
                    modern[name] = self.schema(needs, (*where.pointer, keyword, name), draft)
        elif keyword not in keywords.IDENTIFIERS:
            node[keyword] = value

    def _reference(self, node: Node, reference: Any, where: Location) -> None:
        try:
            if not isinstance(reference, str):
                remedy = "In YAML, quote a reference that starts with `#`."
                raise FindingsError.at(where, "invalid-schema", "A reference must be text.", remedy)
            if "$ref" in node:
                raise FindingsError.at(where, "invalid-schema", "This schema has two references.", "Use `allOf`.")
            target = self.refer(reference, where)
        except FindingsError as error:
            self.definition.faults += error.findings
        else:
            self.definition.refers_to.append(target)
            self.definition.has_dynamic_references |= where.pointer[-1] != "$ref"
            node["$ref"] = DEFINITIONS + target.key

    def _pattern(self, written: str, where: Location) -> str:
        if is_pattern(written):
            return written
        if is_pattern(strict := _LENIENT.sub(_escape_literals, written)):
            return strict
        message = "`{pattern}` cannot be read as a regular expression."
        remedy = "Write it in JavaScript's syntax (ECMA-262), which JSON Schema uses."
        error = FindingsError.at(where, "invalid-schema", message, remedy, pattern=written[:200])
        self.definition.faults += error.findings
        return written


def _escape_literals(match: re.Match[str]) -> str:
    """JavaScript takes the dash in `[\\w-.]`, and a brace that counts nothing, for plain characters."""
    if match[0] in "{}":
        return "\\" + match[0]
    if not match[0].startswith("["):
        return match[0]
    atoms = re.findall(r"\\.|.", match[0], re.DOTALL)
    beside_class = {index + step for index, atom in enumerate(atoms) if atom in _CLASSES for step in (-1, 1)}
    return "".join("\\-" if atom == "-" and index in beside_class else atom for index, atom in enumerate(atoms))


def _as_plain_map(node: Node) -> None:
    """Respells a map whose only pattern matches every key."""
    patterns = node["patternProperties"]
    if len(patterns) == 1 and next(iter(patterns)) in _EVERY_KEY and not node.get("properties"):
        [values] = patterns.values()
        if isinstance(values, dict) and not keywords.says_nothing(values):
            del node["patternProperties"]
            node["additionalProperties"] = values


def _modernise(node: Node) -> None:
    """Respells the old drafts' tuples and exclusive bounds."""
    rest = node.pop("additionalItems", None)
    if isinstance(node.get("items"), list):
        if leading := node.pop("items"):
            node["prefixItems"] = leading
        if rest is not None:
            node["items"] = rest
    for exclusive, inclusive in _EXCLUSIVE.items():
        if isinstance(node.get(exclusive), bool) and node.pop(exclusive) and inclusive in node:
            node[exclusive] = node.pop(inclusive)
