"""Properties of the readers and writers of text."""

import html
import io
import json
import re
from html.parser import HTMLParser

import cmarkgfm
import markdown
import pyromark
import pytest
import ruamel.yaml
import yaml
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st

from eventbook.files.document import Document
from eventbook.files.json_writer import sample_json, schema_json
from eventbook.files.yaml_writer import to_yaml
from eventbook.loading.dates import parse_date
from eventbook.model import paths
from eventbook.model.duration import Duration
from eventbook.model.errors import FindingsError
from eventbook.model.version import Version
from eventbook.render import escape, prose


def made_of(*pieces, most=8):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


PUNCTUATION = tuple("\\`*_[]{}|<>~$^&#!()-+=:.\"'@/ ")
MARKUP = made_of(
    *PUNCTUATION,
    *("a", "b c", "1", "é", "&amp;", "http://x.y/", "www.", "<b>", "<!--", "-->", "```", "~~~", "**", "{: .x}"),
    *(
        "<script>alert(1)</script>",
        "<img src=x onerror=y>",
        "[x](javascript:y)",
        "![x](http://x.y/z)",
        "[x](http://x.y)",
    ),
    *("\n", "\n\n", "\n- ", "\n    ", "\n> ", "\n1. ", "\n```\n", "\n| a |\n| - |\n| ", "\n!!! note\n", "\x02", "\t"),
    most=12,
)
RENDERERS = {
    "GitHub": lambda text: cmarkgfm.markdown_to_html_with_extensions(
        text, Options.CMARK_OPT_UNSAFE, ["table", "autolink", "strikethrough"]
    ),
    "MkDocs": lambda text: markdown.markdown(text, extensions=["tables", "fenced_code", "admonition"]),
    "eventbook site": lambda text: pyromark.html(text, options=pyromark.Options.ENABLE_TABLES),
}
SAFE_TAG = re.compile("p|em|strong|del|code|pre|a|br|hr|ul|ol|li|blockquote|h[3-6]|table|thead|tbody|tr|th|td")


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@pytest.mark.parametrize("renderer", RENDERERS)
@settings(max_examples=400)
@given(text=MARKUP)
def test_text_and_code_read_back_from_a_cell(renderer, text):
    for write in (escape.text, escape.code):
        page = RENDERERS[renderer](f"| h | i |\n| --- | --- |\n| {write(text)} | end |\n")
        first, second = re.findall(r"<td>(.*?)</td>", page, re.DOTALL)
        shown = html.unescape(re.sub(r"</?(code|a)\b[^>]*>", "", first.replace("<br>", "\n")))
        assert (shown.split(), second) == (escape.printable(text).split(), "end")
        assert {tag for tag, _ in Tags(first).found} <= {"code", "br", "a"}


@pytest.mark.parametrize("renderer", RENDERERS)
@settings(max_examples=600)
@given(text=MARKUP)
def test_users_markdown_never_becomes_html_or_swallows_what_follows(renderer, text):
    page = RENDERERS[renderer](f"{prose.blocks(text)}\n\n| h | i |\n| --- | --- |\n| {prose.cell(text)} | end |\n")
    assert "<td>end</td>" in page
    for tag, attributes in Tags(page).found:
        assert SAFE_TAG.fullmatch(tag)
        assert attributes.keys() <= {"href", "start"} or tag == "code"
        assert attributes.get("href", "http").startswith(("http", "mailto:"))


@pytest.mark.parametrize("renderer", RENDERERS)
def test_users_formatting_survives(renderer):
    source = "Intro **b** ~~c~~ [d](https://example.com/a_(b)) `e|f`\n- one\n  - two\n# Head\n```json\n{}\n```\n> q"
    page = re.sub(r"\n|</?p>", "", RENDERERS[renderer](prose.blocks(source)))
    assert '<strong>b</strong> <del>c</del> <a href="https://example.com/a_%28b%29">d</a>' in page
    assert "<ul><li>one<ul><li>two</li></ul></li></ul><h3>Head</h3><pre" in page
    assert page.endswith("{}</code></pre><blockquote>q</blockquote>")


WORDS = st.text(max_size=6) | made_of(
    *PUNCTUATION, "\n", ",", "?", "a", "no", "1", "e3", "0o7", "null", "\x85", "😀", most=4
)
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


@given(st.lists(WORDS | st.integers(0, 99) | st.sampled_from(paths.Each), max_size=5))
def test_a_path_reads_back_as_its_steps(steps):
    assert paths.parse(paths.write(steps)) == tuple(steps)


@settings(max_examples=1000)
@given(made_of(*"0123456789.[]\"'*\\-/: ,", "v", "P", "T", "d", "m", "h", "days", "May", "٣", "²", "9" * 30))
def test_typed_values_parse_or_say_why_not_and_read_back(text):
    for parse in (paths.canonical, Version.parse, Duration.parse, parse_date):
        try:
            value = parse(text)
        except ValueError as error:
            assert error.remedy.startswith("Write")
        else:
            assert parse(str(value)) == value


@settings(max_examples=1500)
@given(made_of("a", "b c", " ", " ", ".", "(", ")", ":", "_", "`", "**", "`x[].y`", "**z**", "1", "'", "-", "/", "`_`"))
def test_the_shortcut_for_simple_markdown_agrees_with_the_parser(tail):
    source = f"A{tail}".strip()
    assert f"{prose.cell(source)}<br>End" == prose.cell(f"{source}\n\nEnd")
