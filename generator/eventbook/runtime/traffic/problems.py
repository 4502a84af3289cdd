"""Turns what the API finds wrong with a message into the problems that `validate` reports."""

from collections.abc import Sequence

from eventbook.model.words import Phrase
from eventbook.runtime.errors import Fault, InvalidMessageError, UnknownEventError, UnknownSchemaError
from eventbook.runtime.traffic.kinds import Problem, problem_of

_MORE_UNDECLARED = Problem("undeclared-field", "A message has more undeclared fields than are listed.")


def of_refusal(error: InvalidMessageError) -> list[Problem]:
    rule = "unreadable-message"
    if isinstance(error, UnknownEventError):
        rule = "unknown-schema" if isinstance(error, UnknownSchemaError) else "unknown-message"
    return [problem_of(rule, fault) for fault in error.faults]


def of_message(faults: Sequence[Fault], undeclared: Sequence[Fault], others: Sequence[Problem]) -> list[Problem]:
    """`others` about a field that already breaks the schema would say the same twice."""
    if not faults and not undeclared:
        return list(others)
    faulty = {fault.field for fault in faults}
    return [
        *(problem_of("invalid-message", fault) for fault in faults),
        *(one for one in others if one.field not in faulty),
        *(_undeclared(fault) for fault in (*faults, *undeclared) if fault.kind == "undeclared"),
        *(_MORE_UNDECLARED for fault in undeclared if fault.kind == "more"),
    ]


def _undeclared(fault: Fault) -> Problem:
    template = "`{field}` is sent, but not declared."
    if fault.field.endswith("*"):
        template = "`{field}` is sent, but not declared. Its name is hidden, since it may be data."
    return Problem("undeclared-field", Phrase(template, field=fault.field), fault.field)
