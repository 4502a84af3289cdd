import pytest

from support import PROJECT, Repo


@pytest.fixture
def validate(tmp_path):
    """Runs the command on a capture. No test's data that holds the word "private" may show in its output."""

    def run(content, *options, root=PROJECT):
        scratch = Repo(tmp_path / "scratch")
        scratch.write("dump", content if isinstance(content, bytes) else content.encode(errors="surrogateescape"))
        result = scratch.run("-C", root, "validate", "dump", *options)
        assert "private" not in result.out + result.err
        return result

    return run
