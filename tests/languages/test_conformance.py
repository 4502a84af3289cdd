"""What every registered language must do. One that is only shown as source must never pass a check."""

import subprocess
import sys

import pytest

import eventbook
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.model.rule_table import RULES
from eventbook.schemas.languages import LANGUAGES, language_of, standalone_suffix
from languages.fixtures import FIXTURES
from support import Repo, assert_valid_asyncapi

ORDER = {"id": "a", "count": 1, "total": {"currency": "EUR"}}
READ = [one for one in LANGUAGES if one.name in FIXTURES and FIXTURES[one.name].broken]
SHOWN_AS_SOURCE = [one for one in LANGUAGES if one not in READ]


def each(languages):
    return pytest.mark.parametrize("language", languages, ids=lambda language: language.name)


class Shop(Repo):
    def __init__(self, root, language):
        super().__init__(root)
        self.fixture = FIXTURES[language.name]
        self.order, self.money = (f"contracts/events/{stem}{language.suffixes[0]}" for stem in ("order", "money"))
        self.event("order")
        self.write(self.order, self.fixture.order)
        self.write(self.money, self.fixture.money)

    def entry(self):
        return load_catalog(Folder(self.root)).events[0]

    def schema(self):
        return self.entry().schema


@pytest.fixture
def shop(tmp_path, language):
    return Shop(tmp_path / "shop", language)


def test_every_language_has_fixtures_and_suffixes_of_its_own():
    assert sorted(FIXTURES) == sorted(language.name for language in LANGUAGES)
    for language in LANGUAGES:
        assert {language_of(f"a/b{suffix.upper()}") for suffix in language.suffixes} == {language}


def test_the_registry_imports_no_language_that_may_go_unused():
    script = "import sys, eventbook.schemas.library; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    inside = [name.split(".")[2:] for name in loaded if name.startswith("eventbook.schemas.") and name.count(".") > 2]
    assert {folder for folder, module, *_ in inside if module != "language"} == {"json_schema"}


@each(LANGUAGES)
def test_it_is_read_with_its_dependencies(shop, language):
    schema = shop.schema()
    assert (schema.language, schema.location.file) == (language.name, shop.order)
    assert set(schema.dependencies) == {shop.money}
    assert (schema.source_text is None) == (language in READ)


@each(LANGUAGES)
def test_line_endings_and_a_byte_order_mark_change_nothing(shop):
    clean = shop.schema()
    shop.write(shop.order, "\ufeff" + shop.fixture.order.replace("\n", "\r\n"))
    assert shop.schema().identical(clean) and shop.schema().incompatibilities(clean) == []


@each(LANGUAGES)
def test_an_envelope_goes_around_it_only_if_it_takes_one(shop, language):
    envelope = {"type": "object", "properties": {"data": {"type": "object"}}}
    shop.write("contracts/catalog.yaml", {"envelope": {"schema": envelope, "payload": "data"}})
    entry = shop.entry()
    assert (entry.envelope is not None) == (entry.message is not entry.schema) == (language.enclose is not None)
    if language.enclose:
        assert entry.message.accepts({"data": ORDER}) and not entry.message.accepts(ORDER)


@each(LANGUAGES)
def test_the_official_parser_accepts_it_embedded(shop):
    shop.ok("generate")
    [document] = shop.root.glob("site/**/asyncapi.yaml")
    assert "count" in document.read_text() or "total" in document.read_text()
    assert_valid_asyncapi(document)


@each(READ)
def test_its_rows(shop):
    rows = shop.schema().flatten()
    assert [(row.path, row.parent, row.types, row.required, row.location.file) for row in rows[1:]] == [
        ("id", "", ("string",), True, shop.order),
        ("count", "", ("integer",), True, shop.order),
        ("total", "", ("object",), True, shop.order),
        ("total.currency", "total", ("string",), True, shop.money),
    ]
    assert [row.path for row in shop.schema().flatten("data")][:2] == ["data", "data.id"]


@each(READ)
def test_a_violation_names_its_field_and_not_its_value(shop):
    schema = shop.schema()
    assert schema.accepts(ORDER) and schema.violations(ORDER) == []
    assert [one[:3] for one in sorted(schema.violations({"count": "secret", "total": {"currency": 1}}))] == [
        ("count", "must be an integer", ("count",)),
        ("id", "is required", ("id",)),
        ("total.currency", "must be a string", ("total", "currency")),
    ]


@each(READ)
def test_an_undeclared_field_is_refused_from_a_producer_and_ignored_by_a_consumer(shop):
    message = {**ORDER, "total": {"currency": "EUR", "note": 1}}
    with pytest.raises(eventbook.InvalidMessageError, match=r"`total\.note` is not declared"):
        eventbook.load(shop.root).event("order").validate(message)
    assert shop.schema().tolerant().accepts(message)


@each(READ)
def test_its_copy_for_the_site_needs_no_other_file(shop, language, repo):
    schema = shop.schema()
    assert standalone_suffix(schema) == language.standalone_suffix
    copies = schema.shared_files() or {f"order{language.standalone_suffix}": schema.standalone_text}
    own, *imported = (repo.write(f"contracts/events/{name}", text("Generated.")) for name, text in copies.items())
    repo.write("contracts/events/a.event.yaml", {"eventType": "order", "eventVersion": 1, "schema": next(iter(copies))})
    alone = load_catalog(Folder(repo.root)).events[0].schema
    assert "Generated." in own.read_text() and len(alone.dependencies) == len(imported)
    assert [(row.path, row.types) for row in alone.flatten()] == [(row.path, row.types) for row in schema.flatten()]
    assert alone.incompatibilities(schema) == schema.incompatibilities(alone) == []


@each(READ)
def test_a_break_in_a_dependency_has_its_field_its_file_and_an_example(shop):
    old = shop.schema()
    shop.edit(shop.money, *shop.fixture.narrowed)
    new = shop.schema()
    assert not new.identical(old)
    for reader, writer in ((new, old), (old, new)):
        [found] = reader.incompatibilities(writer)
        assert (found.kind, found.field, found.reader_at.file) == ("refused", "total.currency", shop.money)
        assert found.wording.arguments and writer.accepts(found.example) and not reader.accepts(found.example)


@each(READ)
def test_an_error_has_its_file_and_line(shop):
    shop.edit(shop.order, *shop.fixture.broken)
    try:
        faults = shop.schema().faults  # a language that was once only shown as source still opens
    except eventbook.LoadError as error:
        faults = error.findings
    [finding] = [one for one in faults if one.file == shop.order]
    assert shop.fixture.broken[1] in shop.read(shop.order).splitlines()[finding.line - 1]
    assert finding.arguments and (finding.remedy or RULES[finding.rule].remedy)


@each(SHOWN_AS_SOURCE)
def test_what_is_not_read_passes_nothing(shop):
    old = shop.schema()
    assert (old.source_text, old.flatten(), standalone_suffix(old)) == (shop.fixture.order, (), None)
    assert not old.accepts(ORDER) and not old.tolerant().accepts(ORDER)
    shop.edit(shop.money, *shop.fixture.narrowed)
    assert [one.kind for one in shop.schema().incompatibilities(old)] == ["incomparable"]
