"""Compares the fields of a message that is replaced as a whole, so that the waiver of that hides no other break."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace

from eventbook.evolution.change import Change
from eventbook.evolution.described import Hides
from eventbook.evolution.fields import Side, added_as_required, schema_changes
from eventbook.evolution.rows import Rows
from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.field import Field
from eventbook.model.paths import Step
from eventbook.model.vocabulary import words_in
from eventbook.model.words import Phrase

_KINDS = {"integer": "number"}


def moved_changes(old: Event, new: Event, hides: Hides) -> list[Change]:
    """Compares the own schemas of two events of which only one has the envelope. A waiver may use either path."""
    if not old.schema or not new.schema or old.schema.identical(new.schema):
        return []

    def placed(change: Change) -> Change:
        first, second = (old, new) if change.rule == "field-removed" else (new, old)
        field, *others = (_in(one, path) for path in change.fields or ("",) for one in (first, second))
        return replace(
            change,
            field=field or None,
            also_at=tuple(filter(None, others)),
            renamed_to=change.renamed_to and _in(new, change.renamed_to),
            companions=tuple(map(placed, change.companions)),
        )

    after = Side(new.schema, hides=lambda path, value: any(hides(_in(one, path), value) for one in (old, new)))
    return list(map(placed, schema_changes(Side(old.schema), after, examples=False)))


def _in(event: Event, path: str) -> str:
    return paths.write((*paths.parse(event.envelope.payload), *paths.parse(path))) if event.envelope else path


def changes_by_name(old: Event, new: Event) -> Iterator[Change]:
    """Two languages have only their fields' names and kinds of value in common."""
    if not old.schema or not new.schema or old.schema.source_text is not None or new.schema.source_text is not None:
        return
    before, after = (Rows(list(one.rows.values())) for one in (old, new))
    tops = ("", "") if is_in_place(old, new) else (_in(old, ""), _in(new, ""))
    queue, seen = deque([tops]), {tops}
    while queue:
        old_path, new_path = queue.popleft()
        was, now = _by_name(before.below(old_path)), _by_name(after.below(new_path))
        for name in dict.fromkeys([*was, *now]):
            lost, gained = before.by_path.get(was.get(name, ".")), after.by_path.get(now.get(name, "."))
            if lost and gained and _is_retyped(lost, gained):
                yield _retyped(lost, gained)
            elif name in was and name in now:
                if (pair := (before.listing(was[name]), after.listing(now[name]))) not in seen:
                    seen.add(pair)
                    queue.append(pair)
            elif lost and isinstance(name, str):
                yield Change("field-removed", lost.path, "is removed", new.schema.location, before=lost)
            elif gained and isinstance(name, str) and gained.required:
                words = added_as_required(gained)
                yield Change("required-field-added", gained.path, words, gained.location, "backward", after=gained)


def is_in_place(old: Event, new: Event) -> bool:
    """Tells whether the fields keep their paths, as where a schema spells the envelope out itself."""
    bare, wrapped = (old, new) if new.envelope else (new, old)
    if bare.envelope or not wrapped.envelope:
        return True
    payload = wrapped.envelope.payload
    return payload in bare.rows and _in(wrapped, payload) not in wrapped.rows


def _by_name(below: Mapping[Step, str]) -> dict[Step, str]:
    """Each language has its own style, so `orderId` is `order_id`."""
    return {"".join(words_in(step)) or step if isinstance(step, str) else step: path for step, path in below.items()}


def _retyped(old: Field, new: Field) -> Change:
    words = Phrase("changes from `{was}` to `{now}`", was=old.label, now=new.label)
    others = (old.path,) if old.path != new.path else ()
    return Change("type-changed", new.path, words, new.location, before=old, after=new, also_at=others)


def _is_retyped(old: Field, new: Field) -> bool:
    """A time or a decimal is text in one language and a number in the next."""
    was, now = ({_KINDS.get(one, one) for one in row.types} - {"null"} for row in (old, new))
    is_respelt = bool(old.format and new.format) and (was | now) <= {"string", "number"}
    return bool(was and now) and was.isdisjoint(now) and not is_respelt
