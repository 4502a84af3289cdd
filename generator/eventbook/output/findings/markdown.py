"""A pull request's comment gives the verdict and whom to tell, then one item for each cause, the gravest first."""

import json
from collections.abc import Iterator, Sequence
from enum import Enum
from textwrap import indent

from eventbook.model.finding import NOTHING, Finding
from eventbook.model.rule import Trait
from eventbook.model.rule_table import RULES, has_trait, is_break
from eventbook.model.version import labelled
from eventbook.model.words import counted, shortened
from eventbook.output.findings.items import is_drift
from eventbook.output.findings.markdown_text import code, code_list, sentence
from eventbook.output.findings.words import direction_of, echo_count, reached
from eventbook.render import escape

GITHUB_LIMIT = 65_536
_ROOM = GITHUB_LIMIT - 3_000  # for the headings, the counts of what is left out, and a pipeline's own words
_BLOCK_LENGTH = 2_500
_POINTS_OPEN = 6
_HARMLESS_OPEN = 8


class _Section(Enum):
    """Each has a title, what it calls one of its findings, and what follows their count in the verdict."""

    BREAKING = "Breaking", "breaking change"
    ERRORS = "Errors", "error"
    WAIVED = "Waived", "waived break"
    REVIEW = "Needs review", "change", " to review"
    SAFE = "Safe", "safe change"
    WARNINGS = "Warnings", "warning"
    NOTES = "Notes", "note"

    def __init__(self, title: str, noun: str, after_count: str = "") -> None:
        self.title, self.noun, self.after_count = title, noun, after_count


_OF_CHANGES = {"error": _Section.BREAKING, "warning": _Section.REVIEW, "info": _Section.SAFE}
_OF_OTHERS = {"error": _Section.ERRORS, "warning": _Section.WARNINGS, "info": _Section.NOTES}


def _is_change(one: Finding) -> bool:
    return one.rule in RULES and RULES[one.rule].stage == "compatibility"


def _section_of(one: Finding) -> _Section:
    if one.waived and one.severity == "warning":
        return _Section.WAIVED
    return (_OF_CHANGES if _is_change(one) else _OF_OTHERS)[one.severity]


def render(findings: Sequence[Finding]) -> str:
    grouped: dict[_Section, list[Finding]] = {section: [] for section in _Section}
    footnotes = []
    for one in sorted(findings, key=lambda one: not has_trait(one.rule, Trait.HEADLINE)):
        if has_trait(one.rule, Trait.FOOTNOTE):
            footnotes.append(f"<sub>{sentence(one.wording)}</sub>")
        else:
            grouped[_section_of(one)].append(one)
    sections = {section: own for section, own in grouped.items() if own}
    blocks = ["\n".join([_verdict(sections), *_notify(findings)])]
    ordered = sorted((one for own in sections.values() for one in own), key=lambda one: one.severity == "info")
    shown = _fitted(ordered, _ROOM - _size(blocks[0]))
    for section, own in sections.items():
        blocks += _section(section, own, shown)
    return "\n\n".join([*blocks, *footnotes]) + "\n"


def _fitted(findings: Sequence[Finding], room: int) -> dict[int, str]:
    """Gives each item by its finding's id. What does not fit loses its details first, and the last are left out."""
    shown: dict[int, str] = {}
    for one in findings:
        room -= _size(item := _item(one))
        if room < 0:
            return shown
        shown[id(one)] = item
    for one in findings:
        if (details := _details(one)) and _size(details) <= room:
            room -= _size(details)
            shown[id(one)] += f"\n{details}\n"
    return shown


def _size(block: str) -> int:
    return len(block.encode(errors="replace")) + 2


def _verdict(sections: dict[_Section, list[Finding]]) -> str:
    counts = [counted(len(own), section.noun) + section.after_count for section, own in sections.items()]
    severities = {own[0].severity for own in sections.values()}
    verdict = "❌ Failed" if "error" in severities else "⚠️ Passed" if "warning" in severities else "✅ Passed"
    return f"## {verdict}: {', '.join(counts) or 'nothing to report'}"


def _notify(findings: Sequence[Finding]) -> Iterator[str]:
    """Only here does the comment mention anyone."""
    breaks = [one for one in findings if is_break(one)]
    handles = {pair for one in breaks for pair in one.handles}
    without = sorted({team for one in breaks for team in one.teams} - {team for team, _ in handles})
    mentions = [escape.inline(handle) for handle in sorted({handle for _, handle in handles})]
    if teams := ", ".join(filter(None, [*mentions, code_list(without)])):
        yield f"**Teams to notify:** {teams}"


def _section(section: _Section, findings: Sequence[Finding], shown: dict[int, str]) -> Iterator[str]:
    items = [shown[id(one)] for one in findings if id(one) in shown]
    count_open = _HARMLESS_OPEN if findings[0].severity == "info" else len(items)
    yield "\n".join([f"### {section.title}", *items[:count_open]]).rstrip("\n")
    if rest := items[count_open:]:
        yield _folded(f"{len(rest):,} more", ["\n".join(rest)])
    if missing := len(findings) - len(items):
        yield f"_Left out for want of room: {missing:,}. `--format text` prints them all._"


def _item(one: Finding) -> str:
    lines = [sentence(one.wording)]
    serious = one.severity != "info"
    facts = {
        "Events": code_list(one.events),
        "Reaches": serious and code_list(reached(one)),
        "Flows": code_list(one.flows),
        "Waived": one.waived and sentence(one.waived),
        "To do": one.remedy and sentence(one.remedy),
    }
    lines += [f"**{title}:** {fact}" for title, fact in facts.items() if fact]
    if is_drift(one):
        return "- " + " ".join(lines)
    # A change names its event in its sentence.
    event = labelled(one.event, one.version) if one.event and not one.events and not _is_change(one) else None
    place = [code(event) if event else None, code(_place(one)) if one.file and (serious or not one.event) else None]
    small = f"<sub>{' · '.join(filter(None, [code(one.rule), direction_of(one), *place]))}</sub>"
    item = "- " + "<br>\n  ".join(lines) + (f"<br>\n  {small}" if serious else f" {small}")
    return "\n".join([item, *(f"  - {sentence(point)}" for point in one.points[:_POINTS_OPEN])])


def _place(one: Finding) -> str:
    return f"{one.file}:{one.line}" if one.line else one.file or ""


def _details(one: Finding) -> str:
    """Gives all that lies folded under an item, behind one line that says what is there."""
    parts: dict[str, str] = {}
    if rest := one.points[_POINTS_OPEN:]:
        parts[f"{len(rest):,} more"] = "\n".join(f"- {sentence(point)}" for point in rest)
    if one.example is not NOTHING:
        failed, fail = ("misread", "misread") if one.misread else ("refused", "refuse")
        is_old = one.direction == "backward"
        title = f"an old message that is now {failed}" if is_old else f"a new message that old consumers {fail}"
        parts[title] = _fence(json.dumps(one.example, indent=2, ensure_ascii=False), "json")
    if one.detail:
        parts["the files" if is_drift(one) and not one.is_diff else "details"] = _fence(
            one.detail, "diff" if one.is_diff else "text"
        )
    if one.echoes:
        parts[echo_count(one)] = _fence("\n".join(f"{_place(echo)}: {echo.message}" for echo in one.echoes), "text")
    if not parts:
        return ""
    summary = "; ".join(parts)
    return indent(_folded(summary[0].upper() + summary[1:], list(parts.values())), "  ")


def _folded(summary: str, blocks: Sequence[str]) -> str:
    return "\n\n".join([f"<details><summary>{summary}</summary>", *blocks, "</details>"])


def _fence(text: str, language: str) -> str:
    if len(text) > _BLOCK_LENGTH:
        kept = text[:_BLOCK_LENGTH].rpartition("\n")[0] or shortened(text, _BLOCK_LENGTH)
        left_out = text.count("\n") - kept.count("\n")
        text = f"{kept}\n… and {counted(left_out, 'more line')}" if left_out else kept
    return escape.fence(text, language)
