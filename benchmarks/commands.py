"""Times every command on one catalog."""

import re
import sys
from contextlib import closing

from catalogs import PROJECT, add_a_field, clear, commit
from measure import EVENTBOOK, measure

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog

sys.path.append(str(PROJECT / "tests"))
from registries.servers import StandIn

_LOAD = [sys.executable, "-c", "import eventbook; eventbook.load()"]
_FINISHED = (0, 1)
"""Real catalogs have lint findings, so status 1 counts as a finished run."""


class Jobs:
    """Each job gives its cost. Ten schemas differ from the last commit."""

    def __init__(self, root, runs):
        self._root, self._runs, self._scratch = root, runs, root.with_name(root.name + "-scratch")
        catalog = load_catalog(Folder(root))
        self._event = catalog.events[0].type
        self._service = max(catalog.services.values(), key=lambda one: len(one.produces) + len(one.consumes)).name
        settings = root / "contracts/catalog.yaml"
        text = settings.read_text(encoding="utf-8") if settings.exists() else ""
        if not re.search("(?m)^registry:", text):
            settings.write_text(f"{text}\nregistry: {{subjects: schema-ref}}\n", encoding="utf-8")
        for number, event in enumerate(catalog.events):
            if not event.schema_ref and "subject" not in event.values:
                with open(root / event.location.file, "a", encoding="utf-8") as entry:
                    entry.write(f"\nsubject: event-{number}\n")
        commit(root)
        for file in list(dict.fromkeys(one.schema.location.file for one in catalog.events))[:10]:
            add_a_field(root / file)

    def _run(self, *words, before=None, statuses=(0,), runs=None):
        return measure([*EVENTBOOK, *words], self._root, runs or self._runs, before, statuses)

    def _empty_scratch(self):
        clear(self._scratch.parent, self._scratch.name)()
        self._scratch.mkdir()

    def _import(self, *source):
        return self._run("-C", self._scratch, "import", *source, before=self._empty_scratch, runs=1)

    def costs(self, *, html):
        run, root = self._run, self._root
        yield "`generate`", run("generate", before=clear(root, "site"))
        yield "`generate`, nothing to do", run("generate")
        yield "`lint`", run("lint", statuses=_FINISHED)
        yield "`check`", run("check", statuses=_FINISHED)
        yield "`check --against`, ten changed", run("check", "--against", "HEAD", statuses=_FINISHED)
        yield "`diff --against`", run("diff", "--against", "HEAD", statuses=_FINISHED)
        yield "`impact`", run("impact", self._event)
        yield "`asyncapi`", run("asyncapi")
        yield "`import` of that document", self._import(root / "site/asyncapi.yaml")
        yield "`export`", run("export", "--service", self._service, "--out", self._scratch, before=self._empty_scratch)
        yield "`eventbook.load` of that export", measure(_LOAD, self._scratch, self._runs)
        with closing(StandIn()) as registry:
            yield "`publish`", run("publish", "--registry", registry.url, runs=1)
            yield "`publish`, nothing to do", run("publish", "--registry", registry.url)
            yield "`import --registry`", self._import("--registry", registry.url)
        if html:
            yield "`site`", run("site", before=clear(root, "site", "build"), runs=1)
        yield "`eventbook.load`", measure(_LOAD, root, self._runs)
        yield "`new`", run("new", "ThingHappened", runs=1)
        clear(root, "site", "build")()
