"""Runs the real protoc on texts.

protoc reads only from disk, prints its errors to its process's stderr, and may abort. A service that loads a catalog
must feel none of that, so the texts go into a temporary folder and protoc runs in a child process.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from eventbook.schemas.protobuf.sources import compiler_folder

_ERROR = re.compile(r"^(?:\./)?(?P<file>[\w/]+\.proto):(?:(?P<line>[0-9]+):[0-9]+:)? (?!warning: )(?P<cause>.+)", re.M)
_STOPPED = "protoc stopped without a reason, as it does on values that are nested very deeply."
_OPTIONS = ("--include_imports", "--include_source_info", "--retain_options", "--descriptor_set_out=compiled")


class Complaint(NamedTuple):
    file: str
    line: int
    cause: str
    template: str = "protoc says: {cause}"


class Outcome(NamedTuple):
    """A call gives either serialised descriptors, each after those that it imports, or complaints."""

    descriptors: Sequence[bytes] = ()
    complaints: Sequence[Complaint] = ()


class Protoc:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self._folder, self._cleanup = folder, cleanup
        self._worker: subprocess.Popen[str] | None = None
        self._log = cleanup.enter_context((folder / "errors").open("ab"))
        self._errors = cleanup.enter_context((folder / "errors").open("rb"))

    def compile(self, names: Sequence[str]) -> Outcome:
        """Raises `OSError` if protoc cannot be run at all."""
        worker = self._worker = self._worker or self._start()
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(["-I.", f"-I{compiler_folder() / '_proto'}", *_OPTIONS, *names]), file=worker.stdin)
        status = worker.stdout.readline().strip()
        said = self._errors.read().decode(errors="replace")
        if status == "0":
            # Read as `Empty`, the set's files stay bytes. Parsed, they would take several times the memory.
            files = UnknownFieldSet(Empty.FromString((self._folder / "compiled").read_bytes()))
            return Outcome([files[index].data for index in range(len(files))])
        if not status:
            self._worker = None
        found = [Complaint(one["file"], int(one["line"] or 1), one["cause"].strip()) for one in _ERROR.finditer(said)]
        return Outcome(complaints=found or [Complaint(names[0], 1, "", _STOPPED)])

    def _start(self) -> "subprocess.Popen[str]":
        script, packages = Path(__file__).with_name("worker.py"), compiler_folder().parent
        command = [sys.executable, "-P", "-S", str(script), str(packages)]
        pipe = subprocess.PIPE
        worker = subprocess.Popen(command, 1, stdin=pipe, stdout=pipe, stderr=self._log, cwd=self._folder, text=True)
        self._cleanup.enter_context(suppress(BrokenPipeError))  # closing the pipe to a worker that has died
        self._cleanup.enter_context(worker)
        self._cleanup.callback(worker.kill)
        if worker.stdout and worker.stdout.readline().strip() == "ready":
            return worker
        said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise OSError(said or f"{sys.executable} did not run it")


@contextmanager
def protoc_over(texts: Mapping[str, str]) -> Iterator[Protoc]:
    """`texts` are keyed by plain file names. protoc can reach only them and the well-known types."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="eventbook-")))
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode(errors="replace"))
        yield Protoc(folder, cleanup)
