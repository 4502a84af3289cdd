"""What the tests of `export` share."""

import copy
import json

import jsonschema_rs

import eventbook
from support import PROJECT, Repo, corpus, node

EVERYTHING = "all-in-one"


class Export(Repo):
    """The folder that an export of `service` has just written, beside the catalog."""

    def __init__(self, source, service=EVERYTHING):
        self.source, self.service = source, service
        super().__init__(source.root.parent / f"export-of-{service}")
        self.result = self.again()
        assert self.result.status == 0, self.result.out + self.result.err

    def again(self, *options):
        return self.source.run("export", "--service", self.service, "--out", self.root, *options)

    def stale(self):
        """Gives the files that `--check` names."""
        result = self.again("--check", "--format", "json")
        found = [one["file"].removeprefix(f"{self.root}/") for one in result.findings if one["severity"] == "error"]
        assert result.status == bool(found)
        return sorted(found)

    @property
    def index(self):
        return json.loads(self.read("index.json"))

    def schema(self, path):
        return json.loads(self.read(path))


def use_everything(repo):
    """Adds a service that produces and consumes every event."""
    events = [contract.entry for contract in eventbook.load(repo.root).contracts]
    for event in events:
        text = repo.read(event.location.file)
        assert "\nproducers:" not in text
        repo.write(event.location.file, f"{text}\nproducers: [{EVERYTHING}]\n")
    repo.write(f"contracts/services/{EVERYTHING}.yaml", {"consumes": sorted({event.type for event in events})})
    return repo


def whole_catalog(folder, name):
    source = PROJECT if name == "example" else corpus(f"catalogs/{name}")
    repo = Repo(folder / name).copy(source, "contracts")
    for contract in eventbook.load(repo.root).contracts:  # Wikimedia keeps its samples in its schemas
        beside, _, entry = contract.entry.location.file.rpartition("/")
        stem, written = entry.removesuffix(".event.yaml"), contract.entry.schema.location.source.data
        examples = written.get("examples", ()) if not contract.entry.samples else ()
        for number, example in enumerate(one for one in examples if not contract.faults(one)):
            repo.write(f"{beside}/samples/{stem}.{number}.valid.json", example)
    return Export(use_everything(repo))


def outcome(call, message):
    """Gives the class of the error that `validate` or `read` raises, or `None`."""
    try:
        call(message if isinstance(message, bytes) else json.dumps(message))
    except eventbook.EventbookError as error:
        return type(error)
    return None


def error_of(read, *arguments, **options):
    try:
        read(*arguments, **options)
    except eventbook.EventbookError as error:
        return next(one for one in (eventbook.OtherEventError, eventbook.InvalidMessageError) if isinstance(error, one))
    return None


def places_in(value, place=()):
    yield place, value
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield from places_in(member, (*place, key))


def spoilt(rng, message, count):
    """Gives the message, and copies with a field added, dropped or changed."""
    yield message
    places = list(places_in(message))
    for _ in range(count):
        (place, _), whole = rng.choice(places), [copy.deepcopy(message)]
        holder, key = whole, 0
        for step in place:
            holder, key = holder[key], step
        roll = rng.random()
        if isinstance(holder[key], dict) and roll < 0.7:
            holder[key]["surplus"] = rng.choice(["x", 1, {}])
        elif place and roll < 0.3:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(rng.choice(["new", "", 7, 1.5, None, [], rng.choice(places)[1]]))
        yield whole[0]


def disagreements(export, messages_of, *, with_ajv=True):
    """Judges messages by the API, by the exported schemas and by the small catalog, and gives where they differ."""
    whole, small = eventbook.load(export.source.root), eventbook.load(export.root)
    found, asked, seen = [], [], set()
    for item in export.index["events"]:
        contract, copied = (one.event(item["type"], item["version"]) for one in (whole, small))
        messages = list(messages_of(contract))
        for role, method in (("produces", "validate"), ("consumes", "read")):
            if not item[role] or not item[role]["schema"]:
                continue
            file = item[role]["schema"]
            truth = [outcome(getattr(contract, method), one) for one in messages]
            theirs = [outcome(getattr(copied, method), one) for one in messages]
            found += [("small catalog", file, one) for one, a, b in zip(messages, truth, theirs, strict=True) if a != b]
            seen |= {(role, one is None) for one in truth}
            if item["language"] == "JSON Schema":
                asked.append((file, messages, [one is None for one in truth]))
    answers = {"jsonschema-rs": []}
    for file, messages, _ in asked:
        validator = jsonschema_rs.validator_for(export.schema(file), validate_formats=True, offline=True)
        answers["jsonschema-rs"].append(list(map(validator.is_valid, messages)))
    if with_ajv:
        questions = [{"schema": export.read(file), "messages": list(map(json.dumps, some))} for file, some, _ in asked]
        answers["Ajv"] = node("ajv.mjs", questions)
    for tool, verdicts in answers.items():
        for (file, messages, truth), theirs in zip(asked, verdicts, strict=True):
            if isinstance(theirs, str):
                found.append((tool, file, theirs))
            else:
                found += [(tool, file, one) for one, a, b in zip(messages, truth, theirs, strict=True) if a != b]
    assert seen >= {("produces", True), ("produces", False), ("consumes", True)}, "these messages prove nothing"
    return found
