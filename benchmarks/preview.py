"""Times `eventbook serve` from a save to the page.

Like a tab, it waits for the server's news, and then fetches the event's page with its scripts and style sheets.
"""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from queue import SimpleQueue
from statistics import median
from threading import Thread
from urllib.parse import urljoin

import psutil
import synthetic
from catalogs import add_a_field

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.render.links import PageNames

ASSET = re.compile(r'<(?:script src|link rel="stylesheet" href)="([^"]+)"')
PATIENCE_SECONDS = 600


class Preview:
    def __init__(self, process, port):
        self.process, self.port, self.lines = psutil.Process(process.pid), port, SimpleQueue()
        Thread(target=lambda: [self.lines.put(line) for line in process.stdout], daemon=True).start()

    def wait_for(self, start):
        while not (line := self.lines.get(timeout=PATIENCE_SECONDS)).startswith(start):
            if line.startswith("Waiting for a change"):
                raise SystemExit("The catalog cannot be previewed.")

    def get(self, path):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def news(self, seen=""):
        return json.loads(self.get(f"/.eventbook/news?{seen}"))

    def open(self, address):
        page = self.get(address)
        for asset in (*ASSET.findall(page), "/assets/eventbook.network.js"):
            self.get(urljoin(address, asset))
        return page

    def cpu_seconds(self):
        """It leaves out the process that builds the whole site afterwards."""
        return sum(self.process.cpu_times()[:2])

    def time_save(self, save, address, word):
        before = now = self.news()
        started, used = time.monotonic(), self.cpu_seconds()
        save(word)
        while now["build"] == before["build"]:
            now = self.news(now["id"])
        if word not in self.open(address):
            raise SystemExit(f"{address} is stale.")
        return time.monotonic() - started, self.cpu_seconds() - used


@contextmanager
def serving(root):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "eventbook", "serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            yield Preview(process, port)
        finally:
            process.terminate()
            process.wait()


def saves(root, event):
    """Gives, for each kind of file, a function that saves it with a word that the event's page then shows."""

    def with_field(file):
        def save(word):
            scratch = root.parent / f"scratch{file.suffix}"
            scratch.write_bytes(original)
            add_a_field(scratch)
            synthetic.write(file, re.sub("added_?[nN]ote", word, scratch.read_text(encoding="utf-8")))

        original = file.read_bytes()
        return save

    def entry(word):
        synthetic.write(root / event.location.file, f"{event.location.source.text}\nx-saved: {word}\n")

    def service(word):
        text = f"title: {word}\nconsumes: [{json.dumps(event.type)}]\n"
        synthetic.write(root / "contracts/services/saved.yaml", text)

    found = {"an entry": entry, "its schema": with_field(root / event.schema.location.file), "a service": service}
    shared = next(root.glob("contracts/**/money-v1.*"), None)
    return found | ({"a type that all events share": with_field(shared)} if shared else {})


def is_first_in_its_file(event):
    """`add_a_field` changes the first message of a Protobuf file, which may have several."""
    first = re.search(r"(?m)^message (\w+)", str(event.schema.location.source.data))
    return not event.schema.location.file.endswith(".proto") or first[1] == event.schema.descriptor.name


def time_preview(root, runs=3):
    """Gives seconds by the clock and of the server's CPU, by job. A save is the median of `runs`."""
    catalog = load_catalog(Folder(root))
    event = next(filter(is_first_in_its_file, catalog.events[len(catalog.events) // 2 :]))
    address = f"/{PageNames(catalog).page('event', event.type)}/"
    originals = {file: file.read_bytes() for file in (root / "contracts").rglob("*") if file.is_file()}
    started = time.monotonic()
    with serving(root) as preview:
        preview.wait_for("Serving")
        preview.open(address)
        costs = {"Starting": (time.monotonic() - started, preview.cpu_seconds())}
        preview.wait_for("Built the whole site")
        for number, (kind, save) in enumerate(saves(root, event).items()):
            # All saves but the very first come while the whole site is being built, as they do when someone works.
            taken = [preview.time_save(save, address, f"saved{number}x{run}") for run in range(runs)]
            costs[f"Saving {kind}"] = tuple(map(median, zip(*taken, strict=True)))
    (root / "contracts/services/saved.yaml").unlink()
    for file, content in originals.items():
        file.write_bytes(content)
    return {job: f"{clock:.2f} s ({cpu:.2f} s)" for job, (clock, cpu) in costs.items()}


def rows(roots, runs):
    """Gives a table's rows, with a column for each of `roots`."""
    columns = [time_preview(root, runs) for root in roots.values()]
    return [[job, *(column.get(job, "") for column in columns)] for job in columns[0]]
