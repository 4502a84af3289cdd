"""Users' text stays text under every Markdown renderer that shows a page."""

import html
import re
from html.parser import HTMLParser

import cmarkgfm
import markdown
import pyromark
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings

from eventbook.render import escape, prose
from texts import PUNCTUATION, made_of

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


@settings(max_examples=1500)
@given(made_of("a", "b c", " ", " ", ".", "(", ")", ":", "_", "`", "**", "`x[].y`", "**z**", "1", "'", "-", "/", "`_`"))
def test_the_shortcut_for_simple_markdown_agrees_with_the_parser(tail):
    source = f"A{tail}".strip()
    assert f"{prose.cell(source)}<br>End" == prose.cell(f"{source}\n\nEnd")
