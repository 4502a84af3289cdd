"""Avro and Protobuf are exported for their own tools, and a small catalog tells their records from others'."""

import io
import json
import struct
import subprocess
import sys

import fastavro

import eventbook
from exporting.exports import Export, error_of, use_everything
from exporting.test_recipes import recipe, shell
from support import corpus, corpus_lines

ERRORS = {"accept": None, "refuse": eventbook.InvalidMessageError, "skip": eventbook.OtherEventError}
ORDER = """syntax = "proto3";
package shop.v1;
import "google/protobuf/timestamp.proto";
import "common/money.proto";
message Placed {
  string id = 1;
  shop.common.Money total = 2;
  Channel channel = 3;
  google.protobuf.Timestamp at = 4;
}
enum Channel { CHANNEL_UNSPECIFIED = 0; WEB = 1; }
"""
MONEY = 'syntax = "proto3";\npackage shop.common;\nmessage Money { int32 cents = 1; }\n'


def avro_record(name, *fields):
    return {"type": "record", "name": name, "fields": [{"name": "id", "type": "string"}, *fields]}


def test_each_record_of_the_index_gets_its_verdict_from_the_small_catalog(everything):
    small, index = eventbook.load(everything.root), everything.index
    contracts = {one["name"]: small.event(one["type"], one["version"]) for one in index["events"]}
    for case in index["cases"]:
        raw = (everything.root / case["file"]).read_bytes()
        assert error_of(contracts[case["event"]].read, raw, headers=case["headers"]) is ERRORS[case["verdict"]], case


def test_fastavro_reads_the_avro_cases_with_the_tolerant_schema(repo):
    colours = {"type": "array", "items": {"type": "enum", "name": "Colour", "symbols": ["RED", "UNKNOWN"]}}
    size = {"type": "enum", "name": "Size", "symbols": ["S"]}
    fields = {"name": "colours", "type": ["null", colours]}, {"name": "size", "type": size, "default": "S"}
    repo.event("Thing", fields={"colours": {"openEnum": True}}, owner="maker")
    repo.write("contracts/events/Thing.avsc", avro_record("shop.Thing", *fields))
    repo.write("contracts/events/samples/Thing.valid.json", {"id": "a", "colours": ["RED"], "size": "S"})
    repo.write("contracts/events/samples/Thing.invalid.json", {"id": 1})
    repo.write("contracts/services/maker.yaml", {"consumes": ["Thing"]})
    export = Export(repo, "maker")
    strict, tolerant = (export.read(f"{role}/ThingV1.avsc") for role in ("produces", "consumes"))
    assert json.loads(strict) == json.loads(repo.read("contracts/events/Thing.avsc"))
    assert json.loads(tolerant)["fields"][2]["type"] == size
    read = {}
    for case in export.index["cases"]:
        raw, writer = (export.root / case["file"]).read_bytes(), strict
        if case["writerSchema"]:
            assert raw[:5] == struct.pack(">BI", 0, case["schemaId"])
            raw, writer = raw[5:], export.read(case["writerSchema"])
        if case["contentType"] == "avro/binary":
            message = fastavro.schemaless_reader(io.BytesIO(raw), json.loads(writer), json.loads(tolerant))
            read[case["id"].removeprefix("Thing-v1-valid")] = message
    assert read[""] == read["-with-unknown-fields"] == {"id": "a", "colours": ["RED"], "size": "S"}
    assert read["-with-new-member-of-colours"]["colours"] == ["UNKNOWN_"]
    assert [(one["verdict"], one["contentType"]) for one in export.index["cases"]][-1] == ("refuse", "application/json")


def test_protocs_classes_read_the_protobuf_cases(repo):
    repo.write("contracts/catalog.yaml", {"protoPaths": ["library"]})
    repo.write("contracts/library/common/money.proto", MONEY)
    repo.write("contracts/events/order.proto", ORDER)
    entry = {"schema": "order.proto#Placed", "fields": {"channel": {"openEnum": True}}}
    repo.write("contracts/events/Placed.event.yaml", {"eventType": "Placed", "eventVersion": 1, **entry})
    sample = {"id": "a", "total": {"cents": 5}, "channel": "WEB", "at": "2026-03-17T13:30:44Z"}
    repo.write("contracts/events/samples/Placed.valid.json", sample)
    repo.write("contracts/services/billing.yaml", {"consumes": ["Placed"]})
    export = Export(repo, "billing")
    consumes = export.index["events"][0]["consumes"]
    assert (consumes["schema"], consumes["typeName"]) == ("consumes/PlacedV1/shop/v1/order.proto", "shop.v1.Placed")
    assert export.read(consumes["schema"]) == ORDER
    export.write(
        "generated/read.py",
        "import json, pathlib\nfrom shop.v1.order_pb2 import Placed\n"
        "cases = json.load(open('index.json'))['cases']\n"
        "read = {one['id']: Placed.FromString(pathlib.Path(one['file']).read_bytes()) for one in cases}\n"
        "assert read['Placed-v1-valid-with-unknown-fields'].total.cents == 5\n"
        "assert read['Placed-v1-valid-with-new-member-of-channel'].channel not in (0, 1)\n",
    )
    protoc = f'protoc() {{ {sys.executable} -m grpc_tools.protoc "$@"; }}\n'
    shell(export.root, f"{protoc}{recipe('Protobuf')}{sys.executable} generated/read.py")
    small, whole = ([one.raw for one in eventbook.load(root).cases("billing")] for root in (export.root, repo.root))
    assert small == whole


def test_a_binary_case_whose_line_ends_were_changed_is_stale(example):
    export = Export(example, "tracking")
    file = next(
        path for path, content in export.snapshot("cases").items() if path.endswith(".bin") and b"\n" in content
    )
    export.write(file, (export.root / file).read_bytes().replace(b"\n", b"\r\n"))
    assert export.stale() == [file]


def test_only_an_exported_catalog_skips_an_event_that_it_lacks(billing):
    whole, small = eventbook.load(billing.source.root), eventbook.load(billing.root)
    placed = whole.event("OrderPlaced", 2).entry.valid_samples[0].data
    for change in ({"eventType": "OrderHeld"}, {"eventVersion": 9}):
        assert error_of(whole.read, placed | change) is eventbook.InvalidMessageError
        assert error_of(small.read, placed | change) is eventbook.OtherEventError
        assert error_of(small.validate, placed | change) is eventbook.InvalidMessageError
    for change in ({"eventType": None}, {"eventVersion": "new"}, {"payload": {}}):
        assert error_of(small.read, placed | change) is eventbook.InvalidMessageError


def test_public_avro_and_protobuf_schemas_keep_their_fields(repo, tmp_path):
    for number, line in enumerate(corpus_lines("avro/openedx-schemas.jsonl")):
        repo.event(f"avro/{number}/Avro{number}")
        repo.write(f"contracts/events/avro/{number}/Avro{number}.avsc", line["schema"])
    repo.ok("import", corpus("protobuf"))
    export = Export(use_everything(repo))

    def described(root):
        return {
            one.label: (one.codec.identities, one.codec.indexes, [(row.path, row.label) for row in one.entry.fields])
            for one in eventbook.load(root).contracts
        }

    assert described(export.root) == described(repo.root)
    folders = [one for one in (export.root / "consumes").iterdir() if one.is_dir()]
    assert len(folders) > 100
    for folder in folders[::10]:
        files = [one.relative_to(folder) for one in folder.rglob("*.proto")]
        command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", f"-o{tmp_path / 'set'}", *files]
        subprocess.run(command, cwd=folder, check=True)
