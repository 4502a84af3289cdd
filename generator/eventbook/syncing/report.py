"""Says what a sync did."""

import json
from collections.abc import Collection, Iterator

from eventbook.model.finding import Finding
from eventbook.model.members import Hub, Member
from eventbook.model.secrets import without_secrets
from eventbook.model.words import Phrase, Words, counted, listed
from eventbook.output.findings.words import printable
from eventbook.syncing.sync import Outcome

_SHOWN = 10


def summary(outcomes: Collection[Outcome]) -> Iterator[str]:
    """Gives a line for each member that has news, with its faults and notes below it, and then a count."""
    for outcome in outcomes:
        details = [*map(_fault, outcome.faults), *(() if outcome.faults else outcome.notes)]
        if outcome.changes or details:
            yield f"{outcome.name}: {_headline(outcome)}"
            yield from (f"  {printable(without_secrets(str(one)))}" for one in details[:_SHOWN])
            if len(details) > _SHOWN:
                yield f"  and {len(details) - _SHOWN:,} more"
    failed = [one.name for one in outcomes if one.faults]
    changed = sum(1 for one in outcomes if one.changes and not one.faults)
    counts = f"{counted(len(outcomes), 'member')}: {changed} changed, {len(outcomes) - changed - len(failed)} unchanged"
    yield f"{counts}, {len(failed)} not synced ({listed(failed, _SHOWN)})." if failed else f"{counts}."


def _headline(outcome: Outcome) -> Words:
    copy, new = outcome.before, outcome.after
    old = copy.record if copy else None
    if outcome.faults:
        return Phrase("not synced, and stays at {old:.12}.", old=old.commit) if old else "not synced."
    if new is None:
        return "dropped. `eventbook check --against` says whom that reaches."
    if not outcome.changes:
        return "unchanged."
    template = "{old:.12} -> {new:.12}" if old and old.commit != new.commit else "copied at {new:.12}"
    what = Phrase(template, old=old and old.commit, new=new.commit)
    if copy and copy.edited:
        return Phrase(
            "{what}, which undoes edits by hand to {files}.", what=what, files=listed(map(printable, copy.edited), 3)
        )
    return Phrase("{what}.", what=what)


def _fault(fault: Words | Finding) -> Words:
    if not isinstance(fault, Finding):
        return fault
    template = "{fault.file}:{line}: {fault.wording} {remedy}[{fault.rule}]"
    return Phrase(template, fault=fault, line=fault.line or 1, remedy=f"{fault.remedy} " if fault.remedy else "")


def hub_summary(hub: Hub, commit: str, member: Member | None) -> Iterator[str]:
    """Says what a member's sync fetched. `member` is the hub's entry for it."""
    yield printable(f"Fetched the hub {hub.remote.git} at commit {commit}.")
    if member:
        yield printable(f"It takes the member {member.name} from {member.remote.git}.")
    else:
        yield "It does not list this member yet. Checks work already. To be seen by the others, add this to its"
        yield "contracts/catalog.yaml:\n"
        yield f"  members:\n    {json.dumps(hub.member)}: {{git: <this repository's address>}}"
