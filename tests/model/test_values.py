"""A path, a version, a duration or a date reads back as it is written, or is refused with a remedy."""

from hypothesis import given, settings
from hypothesis import strategies as st

from eventbook.loading.dates import parse_date
from eventbook.model import paths
from eventbook.model.duration import Duration
from eventbook.model.version import Version
from texts import WORDS, made_of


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
