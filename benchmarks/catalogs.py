"""The catalogs that are timed, and the changes that are made to them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import synthetic

PROJECT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("EVENTBOOK_CORPUS", PROJECT.parent / "shared" / "corpus"))
_NO_AVRO_NAME = re.compile(rb'"name(?:space)?": "[^"]*-')
"""A registry refuses a hyphen in a name, which would cut `publish` short."""
_GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]


def made(folder, **shape):
    root = folder / "-".join(f"{name}{value}" for name, value in shape.items())
    if not root.exists():
        synthetic.build(root, **shape)
    return root


def clear(root, *names):
    return lambda: [shutil.rmtree(root / name, ignore_errors=True) for name in names]


def commit(root):
    for words in (["init", "-q"], ["add", "contracts"], ["commit", "-qm", "Base", "--allow-empty"]):
        subprocess.run([*_GIT, *words], cwd=root, check=True)


def add_a_field(file):
    """Adds an optional field to the schema's first record, in any of the three languages."""
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".proto":
        synthetic.write(
            file, re.sub(r"(?m)^message \w+ \{\n", r"\g<0>  // Added.\n  string added_note = 999;\n", text, count=1)
        )
    elif file.suffix == ".yaml":
        synthetic.write(file, text.replace("\nproperties:\n", "\nproperties:\n  addedNote: {type: string}\n", 1))
    else:
        schema = json.loads(text)
        if file.suffix == ".avsc":
            schema["fields"].append({"name": "addedNote", "type": ["null", "string"], "default": None, "doc": "Added."})
        else:
            schema.setdefault("properties", {})["addedNote"] = {"type": "string", "description": "Added."}
        synthetic.write(file, schema)


def real_catalogs(folder):
    """Gives public catalogs by name. Where the data has only schemas, each gets an entry, and a service owns ten."""
    if not CORPUS.is_dir():
        return {}
    roots = {}
    for name in ("cdevents", "wikimedia"):
        roots[name] = _copied(CORPUS / "catalogs" / name, folder / name)
    for name, pattern, suffix in (
        ("794 schemas", "schemas/*.jsonl", ".schema.json"),
        ("Open edX, Avro", "avro/*-schemas.jsonl", ".avsc"),
    ):
        roots[name] = root = folder / suffix.strip(".")
        lines = [line for file in sorted(CORPUS.glob(pattern)) for line in file.read_bytes().splitlines()]
        lines = [line for line in lines if suffix != ".avsc" or not _NO_AVRO_NAME.search(line)]
        for number, line in enumerate(lines):
            synthetic.write(root / f"contracts/events/e{number}{suffix}", json.loads(line)["schema"])
        _add_entries(root, [f"e{number}{suffix}" for number in range(len(lines))])
    roots["Google, Protobuf"] = root = folder / "google"
    for part in ("proto", "third_party/googleapis"):
        _copied(CORPUS / "protobuf" / part, root / "contracts/events")
    events = root / "contracts/events"
    messages = (
        (file.relative_to(events).as_posix(), name)
        for file in sorted(events.rglob("data.proto"))
        for name in re.findall(r"(?m)^message (\w+Data) ", file.read_text(encoding="utf-8"))
    )
    _add_entries(root, [f"{file}#{name}" for file, name in messages])
    return roots


def _copied(source, root):
    for file in filter(Path.is_file, source.rglob("*")):
        synthetic.write(root / file.relative_to(source), file.read_text(encoding="utf-8"))
    return root


def _add_entries(root, schemas):
    for number, schema in enumerate(schemas):
        entry = f"eventType: E{number}\neventVersion: 1\nowner: s{number // 10}\nschema: {schema}\n"
        synthetic.write(root / f"contracts/events/e{number}.event.yaml", entry)
