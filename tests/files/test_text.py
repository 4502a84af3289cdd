"""What the writers of YAML and JSON give reads back, and any text is read or refused at a line."""

import io
import json

import ruamel.yaml
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from eventbook.files.document import Document
from eventbook.files.json_writer import sample_json, schema_json
from eventbook.files.yaml_writer import to_yaml
from eventbook.model.errors import FindingsError
from texts import WORDS, made_of

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(WORDS | st.sampled_from(["properties", "fields", "$defs", "k" * 1100]), inner, max_size=3)
    ),
    max_leaves=10,
)


@settings(max_examples=500)
@given(VALUES)
def test_written_yaml_and_json_read_back_under_every_reader(value):
    whole = {"a": value, "properties": {"b": value}}
    text = to_yaml(whole)
    assert yaml.safe_load(text) == whole
    assert ruamel.yaml.YAML(typ="safe", pure=True).load(io.StringIO(text)) == whole
    assert Document("a.yaml", text).data == whole
    assert json.loads(schema_json(whole)) == whole
    assert json.loads(sample_json(whole)) == whole


@settings(max_examples=500)
@given(made_of(*"{}[],:\"'-?&*!|>#% \t\n\\", "a", "1", "<<", "---", "&a ", "*a", "\\u", "d800", "1e999", most=14))
def test_any_text_parses_or_is_refused_with_a_line(text):
    for name in ("a.yaml", "a.json"):
        try:
            line = Document(name, text).line_of(("a", 0))
        except FindingsError as error:
            line = error.findings[0].line
        assert 1 <= line <= text.count("\n") + 2
