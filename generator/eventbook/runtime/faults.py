"""Turns places in a message into faults, in words that hold none of the message's data."""

from collections.abc import Iterable, Sequence

from eventbook.model import paths
from eventbook.model.paths import Each, Step
from eventbook.model.schema import Violation, ViolationKind
from eventbook.runtime.errors import FAULT_OF_KIND, Fault
from eventbook.schemas.layout import Layout

_ANYTHING = Layout()


def fault_at(
    layout: Layout, place: Sequence[Step], cause: str, kind: ViolationKind = "invalid", *, of_record: bool = False
) -> Fault:
    """Names a place. With `of_record`, the schema itself objects to the key, so it is no free-form object's."""
    field = exact = ""
    for key in place:
        step, inner = layout.child(key)
        if inner is None and (of_record or layout.is_record) and isinstance(key, str):
            step = paths.discreet(key)
        field, exact = paths.join(field, step), paths.join(exact, key if isinstance(key, int) else step)
        layout = inner or _ANYTHING
    return FAULT_OF_KIND[kind](field, cause, None if exact == field else exact)


def fault_of(layout: Layout, violation: Violation) -> Fault:
    indexes = (step for step in violation.pointer if isinstance(step, int))
    place = [
        next(indexes, step) if step is Each.ITEM or isinstance(step, int) else step
        for step in paths.parse(violation.field)
    ]
    return fault_at(layout, place, violation.cause, violation.kind, of_record=True)


def distinct(faults: Iterable[Fault]) -> list[Fault]:
    """Gives each fault once, however many of an array's items have it."""
    first: dict[tuple[str, str], Fault] = {}
    for fault in faults:
        first.setdefault(fault[:2], fault)
    return list(first.values())
