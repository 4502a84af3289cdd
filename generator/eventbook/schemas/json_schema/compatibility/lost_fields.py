"""Finds the fields that one variant has lost. Rows cannot show them while another variant keeps the field."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from eventbook.model import paths
from eventbook.model.paths import Each, Step
from eventbook.schemas.json_schema.compatibility.budget import TooHardError
from eventbook.schemas.json_schema.compatibility.clauses import is_scalar
from eventbook.schemas.json_schema.compatibility.examples import Examples
from eventbook.schemas.json_schema.compatibility.expansion import Variants
from eventbook.schemas.json_schema.compatibility.gap import spoken, step_of_item
from eventbook.schemas.json_schema.compatibility.options import Options
from eventbook.schemas.json_schema.compatibility.writer_variant import Part, Parts, Variant

_SHUT_OUT = "an `additionalProperties: false` beside it does not list it"
_ONLY_NAMED = "only a condition named it"
_IN_CONTENT = "a string holds its document"


class LostFields:
    def __init__(self, variants: Variants) -> None:
        self._variants = variants
        self._options = Options(variants)
        self._seen: set[Any] = set()

    def between(self, old: Parts, new: Sequence[Parts], path: str = "", when: str = "") -> list[tuple[str, str]]:
        """`new` holds each schema that may have taken the old one's place. A reused type is gone through once."""
        distinct = {self._meaning(parts): parts for parts in new}
        key = self._meaning(old), frozenset(distinct)
        if key in self._seen or key[0] in distinct:
            return []
        self._seen.add(key)
        olds = self._variants.of(old)
        news = [variant for parts in distinct.values() for variant in self._variants.of(parts)]
        self._variants.spend(len(olds) + len(news))
        unchanged = set(map(_own, news))
        found = []
        for variant in olds:
            if _own(variant) not in unchanged and (heirs := self._heirs(variant, olds, news)):
                lost = [name for name in variant.names if all(name in heir.shut_out for heir in heirs)]
                found += [(paths.join(path, name), _SHUT_OUT) for name in lost if name not in variant.shut_out]
                found += [(paths.join(path, name), _ONLY_NAMED) for name in self._no_longer_named(variant, olds, news)]
                tag = self._variants.telling_tag(variant, olds) if len(olds) > 1 else None
                words = f"`{tag[0]}` is {spoken(tag[1])}" if tag else when
                for step, below, others in self._children(variant, heirs):
                    here = paths.join(path, step)
                    with self._variants.clauses.depth.deeper(1):
                        found += self.between(below, others, here, words) if others else [(here, words)]
                if content := _content(variant):
                    others = [own for heir in heirs if (own := _content(heir))]
                    with self._variants.clauses.depth.deeper(1):
                        found += self.between(content, others, path, _IN_CONTENT) if others else []
                found += [(paths.join(path, Each.VALUE), keys) for keys in self._lost_keys(variant, heirs)]
        return list(dict.fromkeys(found))

    def _no_longer_named(self, variant: Variant, olds: list[Variant], news: list[Variant]) -> list[str]:
        """A field that a condition names may have been sent, so a later change must not take it for a new one."""
        names = [name for name in variant.names if not any(name in one.declared for one in olds)]
        objects = [one for one in news if "object" in one.kinds & variant.kinds] if names else []
        lost = (name for name in names if objects and not any(one.may_send(name) for one in objects))
        return [name for name in lost if self._variants.narrowed(variant, {"required": [name]})]

    def _lost_keys(self, variant: Variant, heirs: list[Variant]) -> Iterator[str]:
        """Gives, in words, the keys that a map could have and that its heirs no longer declare."""
        objects = [heir for heir in heirs if "object" in heir.kinds & variant.kinds]
        if not objects or not all(heir.closed for heir in objects):
            return
        if not variant.patterns and self._types_a_free_key(variant, objects):
            return  # that is a narrowing, and is told as one
        patterns = list(dict.fromkeys(pattern for heir in objects for pattern in heir.patterns))
        names = list(dict.fromkeys(name for one in (variant, *objects) for name in one.names))
        kept = {"anyOf": [{"enum": names}, *({"pattern": pattern} for pattern in patterns)]}
        naming = [one.value for one in variant.all("propertyNames") if is_scalar(one.value)]
        for pattern, parts in variant.unnamed():
            if pattern not in patterns and self._variants.of(parts) and variant.bound("maxProperties", 1) > 0:
                keys = {"allOf": [{"type": "string"}, *naming, True if pattern is None else {"pattern": pattern}]}
                if not self._holds_all(kept, keys):
                    yield "any key was allowed" if pattern is None else f"the key matches `{pattern}`"

    def _types_a_free_key(self, variant: Variant, heirs: list[Variant]) -> bool:
        free = (heir.field(name) for heir in heirs for name in heir.declared if not variant.field(name))
        return any(self._variants.clauses.of(part.node) for parts in free for part in parts)

    def _holds_all(self, kept: Any, keys: Any) -> bool:
        if Examples(self._variants).key({"allOf": [keys, {"not": kept}]}) is not None:
            return False
        if (verdict := self._variants.prover.covers(kept, keys)) is None:
            raise TooHardError
        return verdict

    def _meaning(self, parts: Parts) -> frozenset[int]:
        return frozenset(self._variants.clauses.meaning(part.node) for part in parts)

    def _heirs(self, variant: Variant, olds: list[Variant], news: list[Variant]) -> list[Variant]:
        """Gives the new variants that an old one has become."""
        near = [
            other for other in self._options.with_its_tag(variant, news) if not self._variants.apart(variant, other)
        ]
        if len(near) < 2 or all(other is variant or self._variants.apart(variant, other) for other in olds):
            return near
        others_own = {other.meanings for other in olds}  # an unchanged variant is its own heir first
        near = [other for other in near if other.meanings not in others_own] or near
        shared = [len(variant.declared.keys() & other.declared.keys()) for other in near]
        return [other for other, count in zip(near, shared, strict=True) if count == max(shared)]

    def _children(self, variant: Variant, heirs: list[Variant]) -> Iterator[tuple[Step, Parts, list[Parts]]]:
        objects = [heir for heir in heirs if "object" in heir.kinds & variant.kinds]
        for name in variant.declared if objects else ():
            if self._variants.of(variant.field(name)):
                yield name, variant.field(name), [one.field(name) for one in objects if name in one.names]
        for name in dict.fromkeys(name for heir in objects for name in heir.declared if name not in variant.names):
            if (parts := variant.field(name)) and self._variants.of(parts):  # it was one of a map's keys
                yield name, parts, [heir.field(name) for heir in objects]
        for pattern, parts in variant.unnamed() if objects else ():
            if others := [own for heir in objects for key, own in heir.unnamed() if key == pattern]:
                yield Each.VALUE, parts, others
        arrays = [heir for heir in heirs if "array" in heir.kinds & variant.kinds]
        for index in range(variant.leading + 1) if arrays else ():
            yield step_of_item(index, variant.leading), variant.item(index), [heir.item(index) for heir in arrays]


def _own(variant: Variant) -> Hashable:
    """Leaves out the `oneOf` that it is a part of, which differs as soon as any of its siblings does."""
    return frozenset(one.meaning for one, _ in variant.clauses if one.kind != "exclusive"), variant.shut_out


def _content(variant: Variant) -> Parts:
    return tuple(Part(clause.value) for clause in variant.all("contentSchema"))
