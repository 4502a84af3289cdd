import re

from hypothesis import given
from hypothesis import strategies as st

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.runtime.topics import Topics


def test_a_name_matches_as_a_regular_expression_would(repo):
    patterns = {"a.b": r"a\.b", "a.{x}": r"a\..+", "{x}{y}.{listed}": r".+.+\.(a|ab)", "{x}.{y}.b": r".+\..+\.b"}
    for index, name in enumerate(patterns):
        repo.event(f"E{index}", topic=name)
    repo.write("contracts/topics/t.yaml", {"name": "{x}{y}.{listed}", "parameters": {"listed": {"enum": ["a", "ab"]}}})
    topics = Topics(load_catalog(Folder(repo.root)).topics)
    assert [one.name for one in topics.matching("a.b")] == ["a.b", "a.{x}"]

    @given(st.lists(st.text("ab", max_size=2), max_size=4).map(".".join))
    def agrees(name):
        expected = {written for written, pattern in patterns.items() if re.fullmatch(pattern, name)}
        assert {one.name for one in topics.matching(name)} == expected

    agrees()
