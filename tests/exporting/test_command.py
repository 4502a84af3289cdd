"""`eventbook export` writes a folder, keeps it current, and loses nothing of anybody's."""

import errno
import json
import os
import subprocess

import pytest

import eventbook
from exporting.exports import Export, outcome
from members.shop_hub import build
from support import EVENTBOOK, Repo

ORDER = "contracts/events/orders/order"
PLACED = "consumes/OrderPlacedV2.json"
SUBSCRIPTIONS = "contracts/services/billing.yaml"


def run(repo, out, *options, service="billing"):
    return repo.run("export", "--service", service, "--out", out, *options)


def drop_shipments(example):
    example.write(SUBSCRIPTIONS, example.read(SUBSCRIPTIONS).partition("  - event: ShipmentDispatched")[0])


def test_the_index_says_what_each_file_is_for(billing):
    events = {one["name"]: one for one in billing.index["events"]}
    assert {name: (bool(one["produces"]), bool(one["consumes"])) for name, one in events.items()} == {
        **dict.fromkeys(["CreditLimitAssignedV1", "InvoiceIssuedV1", "PaymentReceivedV1"], (True, False)),
        **dict.fromkeys(["CustomerRegisteredV1", "OrderPlacedV2", "ShipmentDispatchedV1"], (False, True)),
    }
    placed = events["OrderPlacedV2"]
    assert (placed["topic"], placed["key"]) == ("orders.order.events.v1", "payload.orderId")
    assert (placed["contentType"], placed["consumes"]["schema"]) == ("application/json", PLACED)
    assert placed["identifiedBy"] == {"eventType": "OrderPlaced", "eventVersion": 2}
    assert placed["consumes"]["groups"] == ["billing.order-prices"]
    cases = eventbook.load(billing.source.root).cases("billing")
    assert [one["id"] for one in billing.index["cases"]] == [case.id for case in cases]
    valid = next(one for one in billing.index["cases"] if one["id"] == "OrderPlaced-v2-valid")
    assert valid["key"] == billing.schema(valid["file"])["payload"]["orderId"]
    assert valid["headers"]["event-version"] == "2"
    assert "3 produced and 3 consumed events" in billing.result.out


def test_the_small_catalog_holds_only_its_events_and_skips_the_others(billing):
    small = eventbook.load(billing.root)
    assert len(small.contracts) == 6
    assert [case.id for case in small.cases("billing")] == [one["id"] for one in billing.index["cases"]]
    for other in ("order-placed-v1", "order-cancelled-v1"):
        message = billing.source.read(f"{ORDER}/samples/{other}.valid.json").encode()
        assert outcome(small.event("OrderPlaced").read, message) is eventbook.OtherEventError
    assert b"kafka.example.com" not in b"".join(billing.snapshot("").values())


def test_it_is_the_same_on_every_run(billing, tmp_path):
    for seed in "12":
        command = [*EVENTBOOK, "export", "--service", "billing", "--out", tmp_path / seed]
        subprocess.run(command, cwd=billing.source.root, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        assert Repo(tmp_path / seed).snapshot("") == billing.snapshot("")
    assert "is up to date" in billing.again().out


def test_an_unrelated_change_leaves_it_current(billing):
    example = billing.source
    example.edit(f"{ORDER}/order-placed-v1.schema.json", "The order number", "The number")
    example.edit(f"{ORDER}/order-cancelled-v1.schema.json", '"properties": {', '"properties": {"note": {},')
    example.edit("contracts/topics/orders.order.events.v1.yaml", "retention: 365d", "retention: 400d")
    example.edit("contracts/catalog.yaml", "kafka.example.com", "broker.example.com")
    example.edit(SUBSCRIPTIONS, "team: finance", "team: sales")
    example.write("contracts/services/audit.yaml", {"consumes": ["InvoiceIssued"]})
    example.event("orders/OrderHeld", {"type": "object"}, topic="orders.order.events.v1")
    example.ok("new", "OrderPlaced")
    assert billing.stale() == []


def test_check_names_the_stale_files_and_writes_nothing(billing):
    billing.source.edit(f"{ORDER}/order-placed-v2.schema.json", '"maxLength": 40', '"maxLength": 50')
    (billing.root / "index.json").unlink()
    before = billing.snapshot("")
    assert billing.stale() == [PLACED, "contracts/schemas/OrderPlacedV2.schema.json", "index.json"]
    assert billing.snapshot("") == before
    assert "1 added, 2 updated" in billing.again().out
    assert billing.stale() == []


def test_check_fails_where_there_is_no_export(example):
    assert run(example, "out", "--check").status == 1
    assert not (example.root / "out").exists()


def test_old_files_go_and_a_users_own_stay(billing):
    own = dict.fromkeys(("README.md", "consumes/types.ts", "cases/ShipmentDispatchedV1/mine.json"), b"mine")
    for path, content in own.items():
        billing.write(path, content)
    drop_shipments(billing.source)
    assert "consumes/ShipmentDispatchedV1.json" in billing.stale()
    assert billing.again().status == 0
    files = billing.snapshot("")
    assert own.items() <= files.items()
    assert [path for path in files if "Shipment" in path and path not in own] == []
    assert not (billing.root / "contracts/events/ShipmentDispatchedV1").exists()


def test_an_edited_file_is_kept_beside_its_replacement(billing):
    gone = "consumes/ShipmentDispatchedV1.json"
    for text in ("first", "second"):
        billing.write(PLACED, text)
        assert "was edited by hand" in billing.again().err
    billing.write(gone, "third")
    drop_shipments(billing.source)
    billing.again()
    kept = [billing.read(path) for path in (f"{PLACED}.orig", f"{PLACED}.1.orig", f"{gone}.orig")]
    assert (kept, billing.stale()) == (["first", "second", "third"], [])


def test_a_checkout_with_other_line_ends_is_current_and_unedited(billing):
    for path, content in billing.snapshot("").items():
        billing.write(path, content.replace(b"\n", b"\r\n"))
    assert billing.stale() == []
    drop_shipments(billing.source)
    assert billing.again().err == ""


def test_a_record_with_a_merge_conflict_still_says_what_was_written(billing):
    billing.write(".eventbook-export", f"<<<<<<< ours\n{billing.read('.eventbook-export')}=======\n>>>>>>> theirs\n")
    drop_shipments(billing.source)
    assert (billing.again().err, billing.stale()) == ("", [])
    assert not (billing.root / "consumes/ShipmentDispatchedV1.json").exists()


def test_a_record_cannot_name_files_outside_the_export(billing):
    outside = [billing.write(path, "mine") for path in ("../other.txt", "notes.txt", "../elsewhere/file")]
    (billing.root / "cases/link").symlink_to(billing.root.parent / "elsewhere")
    paths = ["../other.txt", "cases/../../other.txt", str(outside[0]), "notes.txt", "cases/link/file"]
    billing.write(
        ".eventbook-export", billing.read(".eventbook-export") + "\n".join(json.dumps(["0", p]) for p in paths)
    )
    assert billing.again().status == 0
    assert [file.read_text() for file in outside] == ["mine"] * 3


@pytest.mark.parametrize("path", ["index.json", "consumes", f"{PLACED}/file", "contracts/events/own.event.yaml"])
def test_nothing_is_written_where_a_users_file_is_in_the_way(example, tmp_path, path):
    out = Repo(tmp_path / "out")
    out.write(path, "mine")
    result = run(example, out.root)
    assert (result.status, out.snapshot("")) == (1, {path: b"mine"})
    assert "foreign-file" in result.out


@pytest.mark.parametrize("path", ["index.json", "consumes", "contracts", ".eventbook-export"])
def test_a_link_is_not_followed(example, tmp_path, path):
    out, target = Repo(tmp_path / "out"), Repo(tmp_path / "target")
    (out.root / path).symlink_to(target.root if "." not in path else target.root / "file")
    assert (run(example, out.root).status, target.snapshot(""), out.snapshot("")) == (1, {}, {})


@pytest.mark.parametrize(
    "out",
    [".", "..", "contracts", "contracts/events/new", "site/x", ".git/x", "link", "file", "../other/contracts/x", ""],
)
def test_an_unsafe_folder_is_refused(example, tmp_path, out):
    (example.root / "link").symlink_to("contracts")
    example.write("file", "mine")
    example.write("../other/contracts/catalog.yaml", "title: Another")
    before = Repo(tmp_path).snapshot("")
    result = run(example, out)
    assert (result.status, Repo(tmp_path).snapshot("")) == (2, before)
    assert "--out" in result.err


def test_another_services_export_is_not_replaced(billing):
    result = run(billing.source, billing.root, service="ordering")
    assert (result.status, billing.stale()) == (2, [])
    assert "holds the export of `billing`" in result.err


def failing_at(monkeypatch, number, error):
    calls, replace = iter(range(10_000)), os.replace

    def failing(*arguments):
        if next(calls) == number:
            raise error
        replace(*arguments)

    monkeypatch.setattr(os, "replace", failing)


def test_a_full_disk_leaves_the_old_export(billing, monkeypatch):
    before = billing.snapshot("")
    billing.source.edit("contracts/events/common/money-v1.schema.json", "exact,", "exact and")
    failing_at(monkeypatch, 4, OSError(errno.ENOSPC, "No space left on device"))
    assert (billing.again().status, billing.snapshot("")) == (2, before)


def test_a_killed_run_is_noticed_and_finished(billing, monkeypatch):
    billing.source.edit("contracts/events/common/money-v1.schema.json", "exact,", "exact and")
    failing_at(monkeypatch, 4, SystemExit(137))
    billing.again()
    with pytest.raises(eventbook.EventbookError, match="was interrupted"):
        eventbook.load(billing.root)
    assert "contracts" in billing.stale()
    billing.source.edit("contracts/events/common/money-v1.schema.json", "exact and", "exact but")
    assert (billing.again().err, billing.stale()) == ("", [])
    assert [path for path in billing.snapshot("") if path.endswith((".orig", ".tmp"))] == []


def test_an_unknown_service_gets_a_suggestion(example):
    result = run(example, "out", service="biling")
    assert (result.status, "Did you mean `billing`?" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        (SUBSCRIPTIONS, "event: OrderPlaced", "event: OrderPlace", "unknown-event"),
        (SUBSCRIPTIONS, "version: 2", "version: 3", "unknown-version"),
        (f"{ORDER}/samples/order-placed-v2.valid.json", '"ORD-', '"', "valid-sample-fails"),
        (f"{ORDER}/order-placed-v2.schema.json", "{", "", "syntax"),
    ],
)
def test_broken_contracts_stop_it(example, file, old, new, rule):
    example.edit(file, old, new)
    result = run(example, "out", "--format", "json")
    assert [(one["rule"], one["file"]) for one in result.findings] == [(rule, file)]
    assert (result.status, (example.root / "out").exists()) == (1, False)


def test_what_cannot_be_exported_is_said(repo):
    repo.event("Bare")
    repo.event("Unsampled", {"type": "object"})
    repo.event("Xml")
    repo.write("contracts/events/Xml.xsd", "<schema/>")
    repo.write("contracts/services/audit.yaml", {"consumes": ["Bare", "Unsampled", "Xml"]})
    repo.write("contracts/services/idle.yaml", {})
    export = Export(repo, "audit")
    assert export.result.out.count("[incomplete-export]") == 3
    events = export.index["events"]
    assert [(one["consumes"]["schema"], bool(one["lacks"])) for one in events] == [
        (None, True),
        ("consumes/UnsampledV1.json", True),
        (None, True),
    ]
    assert outcome(eventbook.load(export.root).event("Xml").read, {}) is eventbook.ContractError
    assert "produces and consumes nothing" in run(repo, "out", service="idle").err


def test_names_that_no_disk_or_generator_could_take(repo):
    types = ["order.placed", "OrderPlaced", "orderplaced", "../../up", "3d/scan", "注文", "発送", "con", "x" * 400]
    for number, name in enumerate(types):
        repo.event(f"e{number}", {"properties": dict.fromkeys(["a/b", "a:b", "A/B", "c"], True)}, eventType=name)
        repo.write(f"contracts/events/samples/e{number}.valid.json", dict.fromkeys(["a/b", "a:b", "A/B", "c"], 1))
    repo.write("contracts/services/audit.yaml", {"consumes": types})
    export = Export(repo, "audit")
    names = [one["name"] for one in export.index["events"]]
    assert len({name.lower() for name in names}) == len(types)
    assert all(name.isidentifier() and name.isascii() for name in names)
    assert len({one["file"].lower() for one in export.index["cases"]}) == 7 * len(types)
    assert {one.type for one in eventbook.load(export.root).contracts} == set(types)


def test_an_events_own_headers_have_their_schemas(repo):
    headers = {"type": "object", "properties": {"tenant": {"type": "string"}}}
    repo.event("Thing", {"type": "object"}, headers=headers, owner="maker")
    repo.write("contracts/services/maker.yaml", {"consumes": ["Thing"]})
    export = Export(repo, "maker")
    [event] = export.index["events"]
    strict, tolerant = (export.schema(event[role]["headersSchema"]) for role in ("produces", "consumes"))
    assert strict == tolerant | {"additionalProperties": False}
    assert (tolerant["title"], tolerant["properties"]) == ("ThingV1Headers", headers["properties"])


def test_no_secret_is_exported(repo):
    secret = "hunter2hunter2"
    fields = {"password": {"type": "string", "default": secret}, "at": {"description": f"https://a:{secret}@b.example"}}
    repo.event("Thing", {"type": "object", "properties": fields}, owner="maker")
    repo.write("contracts/events/samples/Thing.valid.json", {"password": secret})
    repo.write("contracts/events/samples/Thing.twice.invalid.json", f'{{"password": ["{secret}"], "password": 1}}')
    repo.write("contracts/services/maker.yaml", {"consumes": ["Thing"]})
    export = Export(repo, "maker")
    assert [path for path, content in export.snapshot("").items() if secret.encode() in content] == []
    twice = export.index["cases"][-1]
    assert (twice["id"], twice["verdict"]) == ("Thing-v1-invalid-twice", "refuse")
    assert eventbook.load(export.root).cases("maker")[-1].raw == export.read(twice["file"]).encode()
    with pytest.raises(json.JSONDecodeError):  # most parsers would have taken the repeated key
        export.schema(twice["file"])
    repo.edit("contracts/events/Thing.schema.json", '"string",', '"string", "minLength": 12,')
    assert "put a placeholder that fits the schema" in export.again().out


def test_nothing_is_exported_that_the_service_has_no_use_for(repo):
    mark = "not-for-billing"
    repo.write("contracts/types.schema.json", {"$defs": {"id": {"examples": [mark]}, "plan": {"description": mark}}})
    fields = {"examples": {"$ref": "../types.schema.json#/$defs/id", "example": mark}}
    repo.event("Thing", {"properties": fields, "$comment": mark, "x-note": mark}, semantic=mark, topic="things")
    repo.event("Plan", {"description": mark}, visibility="private", topic="things")
    repo.write("contracts/events/samples/Plan.valid.json", {"text": mark})
    repo.write("contracts/services/billing.yaml", {"consumes": ["Thing"]})
    repo.write(f"contracts/services/{mark}.yaml", {"consumes": ["Thing"]})
    export = Export(repo, "billing")
    assert [path for path, content in export.snapshot("").items() if mark.encode() in content] == []
    assert [row.path for row in eventbook.load(export.root).event("Thing").entry.fields] == ["examples"]


def test_a_hub_and_its_member_give_the_same_export(tmp_path):
    company = build(tmp_path)
    export = Export(company.billing, "billing")
    assert company.hub.ok("export", "--service", "billing", "--out", export.root, "--check")
    assert [case.valid for case in eventbook.load(export.root).cases("billing")].count(False) == 1
    assert run(company.billing, "events").status == 0
    (company.billing.root / "events/contracts/catalog.yaml").unlink()
    result = run(company.billing, "events", "--check", "--format", "json")
    assert [one["file"] for one in result.findings if one["rule"] == "stale-export"] == [
        "events/contracts/catalog.yaml"
    ]
    assert run(company.billing, "contracts/export").status == 2
