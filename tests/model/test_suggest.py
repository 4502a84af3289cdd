"""Among many names, a misspelt one is compared with few, and still finds the one that was meant."""

import random
import string

from eventbook.model.suggest import NameIndex, nearest


def test_one_slip_anywhere_finds_its_name_among_few():
    rng = random.Random(1)
    names = ["".join(rng.choices(string.ascii_letters, k=12)) for _ in range(5000)]
    index = NameIndex(names)
    for name in rng.sample(names, 200):
        place = rng.randrange(len(name))
        typed = name[:place] + rng.choice(["", "_", name[place] * 2]) + name[place + 1 :]
        assert len(index.like(typed)) <= 40
        assert nearest(typed, index.like(typed)) == name


def test_a_moved_schema_and_a_namesake_are_suggested_in_a_large_catalog(repo):
    for number in range(80):
        repo.write(f"contracts/types/t{number}.avsc", {"type": "fixed", "name": f"types.T{number}", "size": 1})
    repo.write("contracts/zoo/money.json", {})
    repo.event("A", {"$ref": "../common/money.json"})
    repo.event("B")
    repo.write("contracts/events/B.avsc", {"type": "record", "name": "B", "fields": [{"name": "a", "type": "T77"}]})
    remedies = [one["remedy"] for one in repo.run("check", "--only", "drift", "--format", "json").findings]
    assert remedies == ["Did you mean `../zoo/money.json`?", "Did you mean `types.T77`?"]
