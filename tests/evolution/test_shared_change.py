"""A change to a shared schema takes a short cut. The same change in the event's own file is the oracle."""

import copy
import json
import os
import random
from datetime import date

from eventbook.evolution.gate import compare_catalogs
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from json_edits import LEAVES, edited, record, records_in

ROUNDS = int(os.environ.get("EVENTBOOK_FUZZ_ROUNDS", "150"))


def catalog(folder, own, shared, *, apart):
    def text(schema, target):
        return json.dumps(schema).replace('"#"', f'"{target}"')

    events = folder / "contracts/events"
    events.mkdir(parents=True)
    (events / "a.event.yaml").write_text("eventType: ThingHappened\neventVersion: 1\n")
    if apart:
        (events / "shared.schema.json").write_text(text(shared, "#"))
        (events / "a.schema.json").write_text(text(own, "shared.schema.json"))
    else:
        (events / "a.schema.json").write_text(text(own | {"$defs": {"shared": shared}}, "#/$defs/shared"))
    return load_catalog(Folder(folder))


def test_the_short_cut_changes_no_verdict(tmp_path):
    taken = 0
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        own, old = record(rng, 2), record(rng, 2)
        own["properties"]["same"] = {"type": "string"}
        use = rng.choice([{"$ref": "#"}, {"type": "array", "items": {"$ref": "#"}}, {"allOf": [{"$ref": "#"}]}])
        holder = rng.choice(list(records_in(own)))
        if rng.random() < 0.3:
            holder["allOf"] = [{"$ref": "#"}]
        else:
            holder["properties"][rng.choice("abd")] = use
        new = edited(rng, old) if rng.random() < 0.5 else copy.deepcopy(old)
        if new == old:
            rng.choice(list(records_in(new)))["properties"][rng.choice(["fresh", "same", "a"])] = rng.choice(LEAVES)
        verdicts = []
        for apart in (True, False):
            base, head = (
                catalog(tmp_path / f"{seed}-{apart}-{side}", own, one, apart=apart)
                for side, one in enumerate((old, new))
            )
            findings = compare_catalogs(base, head, date(2030, 1, 1))
            # Where no message is possible on either side, there is nothing to break.
            if not any("no message can satisfy" in one.message for one in findings):
                verdicts.append(sorted((one.rule, one.field or "", one.severity) for one in findings))
            taken += base.events[0].message.harmless_difference(head.events[0].message) is not None
        assert verdicts[:1] == verdicts[-1:], seed
    assert taken > ROUNDS / 10
