"""Finds the few options of a large choice that a variant could be, so that each is not compared with all."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from eventbook.model.grouping import grouped
from eventbook.schemas.json_schema.compatibility.expansion import Variants
from eventbook.schemas.json_schema.compatibility.writer_variant import Part, Role, Variant

_FEW = 8
_OBJECT = {"object"}
_Item = TypeVar("_Item")
_Spelt = Sequence[Sequence[Variant]]
"""Holds the variants of each option."""


class _ByTag:
    """Places the options by their own values, or by those of the field that tells the most of them apart."""

    def __init__(self, variants: Variants, options: _Spelt) -> None:
        self._variants = variants
        tags = [list(map(self._tags, option)) for option in options]
        seen = grouped((name, value) for option in tags for own in option for name in own for value in own[name])
        self._name = name = max(seen, key=lambda name: len(set(seen[name])), default=None)
        tagged = {at for at, option in enumerate(tags) if all(name in own for own in option)}
        self._untagged = [at for at in range(len(options)) if at not in tagged]
        self._by_value = grouped((value, at) for at in tagged for own in tags[at] for value in own[name])
        self._all_require_it = all(name in one.required for at in tagged for one in options[at])
        self._all_are_objects = all(one.kinds == _OBJECT for at in tagged for one in options[at])

    def _tags(self, variant: Variant) -> Mapping[Any, Iterable[Any]]:
        return self._variants.tags(variant) if variant.values is None else {None: variant.value_keys}

    def places(self, variant: Variant) -> set[int] | None:
        """Leaves out only what `Variants.apart` would. Gives `None` if it can leave out nothing."""
        values = self._tags(variant).get(self._name)
        is_required = self._all_require_it or self._name in variant.required
        tells = self._name is None or (is_required and (self._all_are_objects or variant.kinds == _OBJECT))
        if values is None or not tells:
            return None
        return {at for value in values for at in self._by_value.get(value, ())}.union(self._untagged)


class _ByKey:
    """Places each option by the rarest field that it requires."""

    def __init__(self, options: _Spelt) -> None:
        counts = Counter(name for option in options for one in option for name in one.required)
        keys = (
            (min(one.required, key=counts.__getitem__, default=None), at)
            for at, option in enumerate(options)
            for one in option
        )
        self._by_key = grouped(keys)

    def places(self, variant: Variant) -> set[int] | None:
        """Leaves out only options that require a field which the variant never sends."""
        if variant.kinds != _OBJECT or not variant.closed or variant.patterns:
            return None
        return {at for name in (None, *variant.names) for at in self._by_key.get(name, ())}


class Options:
    def __init__(self, variants: Variants) -> None:
        self._variants = variants
        self._indexes: dict[Any, tuple[Any, _ByTag, _ByKey]] = {}  # holds the key's object, so that its id stays taken

    def that_may_take(self, variant: Variant, options: Sequence[Any], role: Role = Role.DECLARES) -> Sequence[Any]:
        return self._near(variant, options, role, lambda one: self._variants.of((Part(one, role),)))

    def variants_that_may_take(self, variant: Variant, others: Sequence[Variant]) -> Sequence[Variant]:
        return self._near(variant, others, None, lambda one: [one])

    def with_its_tag(self, variant: Variant, others: Sequence[Variant]) -> Sequence[Variant]:
        return self._near(variant, others, None, lambda one: [one], by_key=False)

    def _near(
        self,
        variant: Variant,
        items: Sequence[_Item],
        role: Role | None,
        spell: Callable[[_Item], Sequence[Variant]],
        *,
        by_key: bool = True,
    ) -> Sequence[_Item]:
        if len(items) <= _FEW:
            return items
        if (id(items), role) not in self._indexes:
            spelt = list(map(spell, items))
            self._indexes[id(items), role] = items, _ByTag(self._variants, spelt), _ByKey(spelt)
        _, tags, keys = self._indexes[id(items), role]
        places = tags.places(variant)
        if places is None and by_key:
            places = keys.places(variant) or None  # if none takes it, the closest says why
        return items if places is None else [items[at] for at in sorted(places)]
