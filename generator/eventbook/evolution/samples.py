"""Replays the base's samples, whatever the same change has done to them."""

from collections.abc import Sequence
from dataclasses import replace

from eventbook.evolution.change import Change
from eventbook.evolution.stand_ins import Sensitive
from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.rule import Trait
from eventbook.model.words import Phrase


def with_samples_replayed(old: Event, new: Event, changes: Sequence[Change], sensitive: Sensitive) -> list[Change]:
    """A refusal that a known break explains is noted on that break, so that one fault is one finding."""
    found = list(changes)
    replaced = any(change.has(Trait.REPLACES_SCHEMA) for change in found)
    if replaced or not new.message or new.message.source_text is not None or not old.valid_samples:
        return found
    known = {change.field or "": index for index, change in enumerate(found) if _refuses_old_messages(change)}
    known |= {change.renamed_to: index for index, change in enumerate(found) if change.renamed_to and change.companions}
    refused: dict[int, dict[str, None]] = {}
    new_reader, old_reader = new.message.tolerant(), None
    receiver = new.message.sent_as(new.content_type)
    for sample in old.valid_samples:
        violations = new_reader.violations(receiver.received(old.message, sample.data) if old.message else sample.data)
        if violations and old.message:
            old_reader = old_reader or old.message.tolerant()
            violations = [] if old_reader.violations(sample.data) else violations
        for violation in violations:
            path = violation.field
            index = known.get(path, next((at for own, at in known.items() if _related(own, path, found[at])), None))
            if index is None:
                row = new.field(path)
                template = "{cause}, so the base's sample `{file}` no longer reads"
                words = Phrase(template, cause=violation.cause, file=sample.location.file)
                where = row.location if row else new.message.location
                known[path] = len(found)
                example = sensitive.disguised(sample.data, old_reader) if old_reader else NOTHING
                if example is not NOTHING and all(one.field != path for one in new_reader.violations(example)):
                    example = NOTHING  # only the real value is refused, and that cannot be shown
                found.append(Change("sample-refused", path or None, words, where, "backward", example))
            else:
                refused.setdefault(index, {})[sample.location.file] = None
    for index, files in refused.items():
        detail = "\n".join(f"The base's sample {file} no longer reads." for file in files)
        found[index] = replace(found[index], detail=detail)
    return found


def _refuses_old_messages(change: Change) -> bool:
    backward = any(one.direction == "backward" for one in (change, *change.companions) if one.field == change.field)
    return backward and change.breaking and not (change.in_headers or change.has(Trait.UNPROVEN))


def _related(broken: str, refused: str, change: Change) -> bool:
    below = any(paths.within(refused, path) for path in (broken, *change.also_at))
    return below or paths.within(broken, refused)
