"""Lends a real registry to one test at a time. It must be empty, since all that it holds is deleted afterwards."""

import contextlib
import fcntl
import tempfile
from pathlib import Path

import pytest

from registries.servers import Handle


@contextlib.contextmanager
def borrowed(url):
    with Path(tempfile.gettempdir(), "eventbook-test-registry.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        registry = Handle(url)
        if registry.ok("GET", "subjects", deleted="true"):
            pytest.fail("EVENTBOOK_TEST_REGISTRY must name an empty registry.")
        try:
            yield registry
        finally:
            _empty(registry)
            registry.http.close()


def _empty(registry):
    """A subject that another refers to can only go after that one."""
    before = None
    while (left := registry.ok("GET", "subjects", deleted="true")) and left != before:
        for subject in (before := left):
            registry.call("DELETE", "config", subject)
            registry.call("DELETE", "subjects", subject)
            registry.call("DELETE", "subjects", subject, permanent="true")
