"""A change to a shared schema, the envelope or a topic is judged for every event that it reaches, and reported once."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from eventbook.evolution.judge import SENTENCE, Judged
from eventbook.model import paths
from eventbook.model.finding import NOTHING, Finding
from eventbook.model.grouping import grouped
from eventbook.model.rule import Trait
from eventbook.model.words import Phrase, Words, counted

_LINES_SHOWN = 40


def once_each(judged: Sequence[Judged]) -> Iterator[Finding]:
    """Events whose verdicts differ stay apart, so that none is blamed for another's mode or excused by its waiver."""
    for group in grouped((_cause(one), one) for one in judged).values():
        yield _merged(group) if len(group) > 1 else group[0].finding


def _cause(one: Judged) -> Hashable:
    change, finding = one.change, one.finding
    # Each event reaches a shared type by a path of its own, so only the last step of a path counts.
    what = paths.parse(change.renamed_to)[-1] if change.renamed_to else change.summary
    verdict = finding.severity, finding.waived, *(str(finding.arguments[part]) for part in ("harm", "cause", "why"))
    # Two fields that are reported at their parent's line are not one change, but two uses of one type are.
    name = paths.parse(change.field or "")[-1:] if change.has(Trait.ABOUT_PRESENCE) else None
    place = None if change.spans_entries else (change.location.file, change.location.pointer)
    return place, change.rule, change.in_headers, change.subject, what, verdict, name


def _merged(group: Sequence[Judged]) -> Finding:
    first = next((one for one in group if one.finding.example is not NOTHING), group[0])
    labels = tuple(dict.fromkeys(one.label for one in group if one.label))
    places = list(dict.fromkeys((one.label, one.change.field) for one in group))
    lines = (first.finding.detail or "").splitlines()
    if len({field for _, field in places}) > 1:
        lines += [f"{label}: {field}" for label, field in places[:_LINES_SHOWN]]
        lines += [f"… and {len(places) - _LINES_SHOWN} more"] if len(places) > _LINES_SHOWN else []
    arguments = dict(first.finding.arguments)
    if not first.change.subject and len(places) > 1:
        others: Words = counted(len(labels) - 1, "other event")
        others = others if len(labels) > 1 else counted(len(places) - 1, "other field")
        template = "{first} (like {others})" if first.change.spans_entries else "{first} (as in {others})"
        arguments["subject"] = Phrase(template, first=arguments["subject"], others=others)
    about = (pair for one in group if one.label for pair in one.finding.about or [(one.label, one.change.field)])
    return replace(
        first.finding,
        wording=Phrase(SENTENCE, **arguments),
        events=labels if len(labels) > 1 else (),
        about=tuple(dict.fromkeys(about)),
        consumers=tuple(sorted({name for one in group for name in one.finding.consumers})),
        teams=tuple(sorted({name for one in group for name in one.finding.teams})),
        flows=tuple(sorted({name for one in group for name in one.finding.flows})),
        detail="\n".join(lines) or None,
    )
