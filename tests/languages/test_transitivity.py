"""Messages outlive many merges, so revisions that pass one after another must also pass from the first to the last."""

import os
from random import Random

import pytest

from eventbook.evolution.gate import compare_schemas
from eventbook.model.finding import has_errors
from eventbook.schemas.languages import LANGUAGES
from languages.fixtures import FIXTURES, read_together

HISTORIES = int(os.environ.get("EVENTBOOK_HISTORIES", "25"))
EDITS = 16
READ = [one for one in LANGUAGES if FIXTURES[one.name].broken]


@pytest.mark.parametrize("mode", ["full", "backward", "forward"])
@pytest.mark.parametrize("language", READ, ids=lambda language: language.name)
def test_what_passes_in_steps_passes_at_once(tmp_path, language, mode):
    """The histories go on side by side, so that a language with a compiler starts it once for each round."""
    editor = FIXTURES[language.name].editor

    def with_schemas(drafts, folder):
        schemas = read_together(tmp_path / folder, language.suffixes[0], map(editor.text, drafts))
        return list(zip(drafts, schemas, strict=True))

    rngs = [Random(f"{mode} {seed}") for seed in range(HISTORIES)]
    histories = [[first] for first in with_schemas(list(map(editor.drawn, rngs)), "first")]
    spans = refusals = 0
    for edit in range(EDITS):
        drafts = [editor.revised(rng, merged[-1][0]) for rng, merged in zip(rngs, histories, strict=True)]
        for merged, (draft, proposed) in zip(histories, with_schemas(drafts, str(edit)), strict=True):
            if any(draft == earlier for earlier, _ in merged):
                continue
            if has_errors(compare_schemas(merged[-1][1], proposed, mode)):
                refusals += 1
                continue
            merged.append((draft, proposed))
            for start, (_, earlier) in enumerate(merged[:-2]):
                findings = compare_schemas(earlier, proposed, mode)
                texts = (editor.text(one) for one, _ in merged[start:])
                assert not has_errors(findings), "\n".join([*(one.message for one in findings), *texts])
                spans += 1
    assert min(spans, refusals) > HISTORIES
