"""A small catalog with files of every kind, and random edits of them, for the preview's property tests."""

import itertools
import json

EVENTS = "contracts/events"
SECRET = "hunter2-Zq81xLw0"


def record(**properties):
    return {"type": "object", "properties": properties}


def told(word, **more):
    return {"type": "string", "description": f"It is {word}.", **more}


def entry(name, **keys):
    return {"eventType": name, "eventVersion": 1, "owner": "shop", "topic": "orders", **keys}


def avro(name, *types, **more):
    fields = [{"name": f"f{index}", "type": one} for index, one in enumerate(types)]
    return json.dumps({"type": "record", "name": name, "namespace": "shop", "fields": fields, **more})


def proto(name, kind, *imports):
    lines = "".join(f'import "{one}";\n' for one in imports)
    return f'syntax = "proto3";\n{lines}message {name} {{\n  {kind} value = 1;\n}}\n'


def message(version, **payload):
    return {"eventType": "Placed", "eventVersion": version, "payload": payload}


ENVELOPE = record(eventType=told("the type"), eventVersion={"type": "integer"}, payload={"type": "object"})
SETTINGS = {"title": "Shop", "envelope": {"schema": "events/common/envelope.schema.json"}}
MONEY = {"$ref": "../common/money.schema.json"}
# Each file starts as its first form. `None` means that it is not there.
CONTRACTS = {
    "contracts/catalog.yaml": [
        SETTINGS,
        SETTINGS | {"title": "Store", "classifications": ["open", "pii"]},
        SETTINGS | {"x-db": {"password": SECRET}},
        {"title": "Bare"},
    ],
    f"{EVENTS}/common/envelope.schema.json": [
        ENVELOPE,
        record(**ENVELOPE["properties"], by=told("a person", **{"x-classification": "pii"})),
    ],
    f"{EVENTS}/common/money.schema.json": [
        record(minor=told("small")),
        record(major=told("large"), unit={"$ref": "unit.schema.json"}),
        record(password=told("hidden", default=SECRET)),
        "{",
    ],
    f"{EVENTS}/common/unit.schema.json": [told("a unit"), told("a currency"), None],
    f"{EVENTS}/common/named.json": [told(word, **{"$id": "https://shop.example/id.json"}) for word in ("one", "two")],
    f"{EVENTS}/common/rival.json": [told("unnamed"), told("nearer", **{"$id": "https://shop.example/id"}), None],
    "lib/outside.json": [told("outside"), told("beyond")],
    f"{EVENTS}/a/placed-v1.event.yaml": [
        entry("Placed"),
        entry("Placed", title="An order", semantic="It follows [[event|Paid]].", retention="7d"),
        entry("Renamed", deprecated=True),
        None,
        "[",
    ],
    f"{EVENTS}/a/placed-v1.schema.json": [
        record(total=MONEY),
        record(total=MONEY, email=told("personal"), pin=told("a code", format="password")),
        record(far={"$ref": "../../../lib/outside.json"}),
        None,
    ],
    f"{EVENTS}/a/placed-v2.event.yaml": [None, entry("Placed", eventVersion=2, schema=record(total=MONEY))],
    f"{EVENTS}/a/samples/placed.valid.json": [message(1), message(2), message(1, password=SECRET), None],
    f"{EVENTS}/a/samples/placed-v1.more.valid.json": [None, message(1, pin="4821-7733"), message(1, note="More")],
    f"{EVENTS}/a/samples/placed-v1.broken.invalid.json": [None, "{", message(1)],
    f"{EVENTS}/b/paid.event.yaml": [entry("Paid"), entry("Paid", owner="bank", alsoOn=["money"], headers=MONEY)],
    f"{EVENTS}/b/paid.schema.json": [record(id={"$ref": "https://shop.example/id"}, sum=MONEY), record(), None],
    f"{EVENTS}/b/paid.avsc": [None, avro("Paid", "int")],
    f"{EVENTS}/c/sent.event.yaml": [entry("Sent", topic="parcels"), entry("Sent", piiClassification="pii")],
    f"{EVENTS}/c/sent.avsc": [avro("Sent", "shop.Box"), avro("Sent", "shop.Box", "long")],
    f"{EVENTS}/box.avsc": [avro("Box", "int"), avro("Box", "string", doc="It holds things."), None],
    f"{EVENTS}/c/near.avsc": [avro("Other", "int"), avro("Box", "boolean"), None],
    f"{EVENTS}/d/lost.event.yaml": [entry("Lost"), entry("Lost", title="Gone"), None],
    f"{EVENTS}/d/lost.proto": [proto("Lost", "Where", "where.proto"), proto("Lost", "int32"), "message {"],
    f"{EVENTS}/where.proto": [proto("Where", "string"), proto("Where", "bytes"), b"\xff\xfe\xff", None],
    f"{EVENTS}/d/where.proto": [None, proto("Where", "bool")],
    "contracts/services/mail.yaml": [
        {"consumes": ["Placed"]},
        {"title": "Post", "team": "ops", "consumes": [{"event": "Paid", "fields": ["payload.id"]}, "Sent"]},
        None,
    ],
    "contracts/services/shop.yaml": [None, {"team": "sales", "domain": "a", "description": "It sells."}],
    "contracts/topics/orders.yaml": [{"retention": "30d"}, {"retention": "1y", "title": "All orders"}, None],
    "contracts/topics/money.yaml": [None, {"retention": "forever"}],
    "contracts/teams/sales.yaml": [None, {"title": "Sellers"}],
    "contracts/domains/a.yaml": [None, {"title": "Ordering", "team": "sales"}],
    "contracts/flows/buy.yaml": [
        {"steps": [{"id": "one", "event": "Placed", "next": ["two"]}, {"id": "two", "service": "mail"}]},
        {"title": "Buying", "steps": [{"id": "one", "event": "Paid"}]},
        None,
    ],
}


class Edits:
    """Goes through the files in a random order, so that each kind has its turn, and edits, adds, deletes or renames."""

    def __init__(self, repo, forms, rng):
        self._repo, self._forms, self._rng = repo, forms, rng
        self._turns = itertools.chain.from_iterable(rng.sample(list(forms), len(forms)) for _ in itertools.count())
        self._before = {}
        for path, (first, *_) in forms.items():
            self._set(path, first)

    def _set(self, path, content):
        file = self._repo.root / path
        self._before.setdefault(path, file.read_bytes() if file.exists() else None)
        if content is None:
            file.unlink(missing_ok=True)
        else:
            self._repo.write(path, content)

    def make(self, count=1):
        """Gives the paths that it touched."""
        self._before = {}
        for path in itertools.islice(self._turns, count):
            folder, _, name = path.rpartition("/")
            moved = f"{folder}/moved-{name}"
            if folder and (self._repo.root / path).exists() and self._rng.random() < 0.15:
                self._set(moved, (self._repo.root / path).read_bytes())
                self._set(path, None)
            else:
                self._set(path, self._rng.choice(self._forms[path]))
                if folder and (self._repo.root / moved).exists():
                    self._set(moved, None)
        return set(self._before)

    def undo(self):
        before, self._before = self._before, {}
        for path, content in before.items():
            self._set(path, content)
        return set(before)
