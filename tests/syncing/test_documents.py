"""A member may be an AsyncAPI document, which a sync imports."""

import json

import pytest
import yaml

from company import record

PATH = "docs/asyncapi.yaml"


def document(title, sends=None, receives=None):
    """Each is a message's name, its topic and its payload."""
    sides = {action: one for action, one in (("send", sends), ("receive", receives)) if one}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": title, "version": "1.0.0"},
        "channels": {a: {"address": one[1], "messages": {one[0]: {"payload": one[2]}}} for a, one in sides.items()},
        "operations": {action: {"action": action, "channel": {"$ref": f"#/channels/{action}"}} for action in sides},
    }


def subscriptions(company, member):
    [text] = company.hub.snapshot(f"contracts/members/{member}/services").values()
    return [one["event"] for one in yaml.safe_load(text)["consumes"]]


def test_it_keeps_its_subscriptions_and_declares_only_what_it_sends(company):
    legacy, audit = company.member("legacy", path=PATH), company.member("audit", path=PATH)
    sent = ("ParcelSent", "parcels", {"$ref": "../schemas/parcel.json"})
    legacy.write(PATH, document("Legacy", sent, ("order_placed", "orders", record(id="string"))))
    legacy.write("schemas/parcel.json", record(weight="integer"))
    audit.write(PATH, document("Audit", receives=("parcel.sent", "parcels", record(weight="integer"))))
    legacy.commit()
    audit.commit()
    company.hub.ok("sync")
    assert (subscriptions(company, "legacy"), subscriptions(company, "audit")) == (["OrderPlaced"], ["ParcelSent"])
    assert "weight" in company.hub.ok("asyncapi").out
    assert company.gate()[0] == 0
    company.hub.ok("check")
    assert "0 changed" in company.hub.ok("sync").out


def test_it_is_imported_again_when_the_hub_changes_under_it(company):
    legacy = company.member("legacy", path=PATH)
    legacy.write(
        PATH, document("Legacy", ("Sent", "a", record(a="string")), ("order_paid", "paid", record(id="string")))
    )
    legacy.commit()
    assert "`order_paid`, which nobody declares" in company.hub.ok("sync").out
    company.hub.event("OrderPaid", record(id="string"), topic="paid")
    company.hub.ok("sync")
    assert subscriptions(company, "legacy") == ["OrderPaid"]
    company.settings["envelope"] = {"schema": record(type="string", data="object")}
    company.save()
    company.hub.ok("sync")
    assert any(b"envelope: false" in text for text in company.hub.snapshot("contracts/members/legacy").values())


@pytest.mark.parametrize("lead", ["", "../" * 12])
def test_it_reads_no_file_outside_its_repository(company, tmp_path, lead):
    (outside := tmp_path / "outside.json").write_text(json.dumps(record(secret="string")))
    legacy = company.member("legacy", path=PATH)
    legacy.write(PATH, document("Legacy", ("Sent", "a", {"$ref": f"{lead}{outside}"})))
    legacy.commit()
    result = company.hub.run("sync")
    assert (result.status, f"  {PATH}:" in result.out) == (1, True)
    assert not company.hub.snapshot("contracts/members/legacy")


def test_a_namesake_on_another_topic_is_not_what_it_receives(company):
    company.hub.event("Paid", record(id="string"), topic="paid")
    legacy = company.member("legacy", path=PATH)
    legacy.write(PATH, document("Legacy", receives=("Paid", "wages", record(id="string"))))
    legacy.commit()
    company.hub.ok("sync")
    assert subscriptions(company, "legacy") == ["Paid on wages"]


def test_a_protobuf_payload_brings_its_imports(company):
    legacy = company.member("legacy", path=PATH)
    payload = {"schemaFormat": "application/vnd.google.protobuf", "schema": {"$ref": "../proto/sent.proto"}}
    legacy.write(PATH, document("Legacy", ("ParcelSent", "parcels", payload)))
    legacy.write("proto/sent.proto", 'syntax = "proto3"; import "lib/mass.proto"; message Sent { Mass mass = 1; }')
    legacy.write("vendor/lib/mass.proto", 'syntax = "proto3"; message Mass { int32 grams = 1; }')
    legacy.commit()
    company.hub.ok("sync")
    assert "x-schema-message: Sent" in company.hub.ok("asyncapi").out
    assert "0 changed" in company.hub.ok("sync").out
