"""The manual's recipes run as they are written, and give code that works."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import jsonschema_rs
import pydantic
import pytest

from exporting.exports import Export
from support import NODE, PROJECT, need

TOOLS = NODE / "node_modules" / ".bin"
PATH = os.pathsep.join([str(TOOLS), str(Path(sys.executable).parent), os.environ["PATH"]])
TEXT = {"type": "string"}
TSC = "tsc --strict --noEmit --lib es5 --skipLibCheck"
"""The last two options spare it the browser's declarations, and the check of its own."""


def recipe(heading):
    text = (PROJECT / "docs" / "export.md").read_text(encoding="utf-8")
    return re.search(rf"### {heading}\n\n```\w+\n(.*?)```", text, re.DOTALL)[1]


def shell(folder, script):
    need(shutil.which("node") and TOOLS.is_dir(), "Node.js or `npm install` in tests/node")
    environment = os.environ | {"PATH": PATH}
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def titles_in(schema):
    return {schema["title"], *schema.get("$defs", ())}


def schemas_of(export):
    events = [one for one in export.index["events"] if one["language"] == "JSON Schema"]
    return [(role, one["name"], one[role]["schema"]) for role in ("produces", "consumes") for one in events]


def test_typescript_types_compile(everything, tmp_path):
    """One process generates them all, by the recipe's options."""
    options = re.search(r"quicktype (.*?)-o ", recipe("TypeScript"), re.DOTALL)[1]
    jobs = [f"{everything.root / file} {role}/{name}.ts" for role, name, file in schemas_of(everything)]
    (tmp_path / "jobs").write_text("\n".join(jobs))
    shell(tmp_path, f"mkdir produces consumes; node {NODE / 'quicktype.mjs'} {options} < jobs")
    shell(tmp_path, f"{TSC} */*.ts")
    for role, name, file in schemas_of(everything):
        made = set(re.findall(r"^export interface (\w+)", (tmp_path / role / f"{name}.ts").read_text(), re.MULTILINE))
        assert name in made
        if "cdevents" not in name.lower():  # quicktype names the merged variants of its links by itself
            assert made <= titles_in(everything.schema(file))


def test_pydantic_models_load_and_take_the_valid_cases(everything, tmp_path):
    """One process generates them all, by the recipe's options."""
    options = re.search(r'"\$schema" (--input-file-type.*?)--output ', recipe("Python"), re.DOTALL)[1]
    (tmp_path / "in").mkdir()
    for role, name, file in schemas_of(everything):
        shutil.copy(everything.root / file, tmp_path / "in" / f"{role}{name}.json")
    shell(tmp_path, f"datamodel-codegen --input in {options} --output out")
    taken, cases = Counter(), everything.index["cases"]
    for role, name, file in schemas_of(everything):
        fits = jsonschema_rs.validator_for(everything.schema(file)).is_valid  # a producer sends no later revision
        model = load(tmp_path / "out" / f"{role}{name}.py")[name]
        for case in cases:
            if case["event"] == name and case["verdict"] == "accept" and fits(everything.schema(case["file"])):
                model.model_validate_json(everything.read(case["file"]))
                taken[role] += 1
    assert min(taken["produces"], taken["consumes"]) > 40


def load(file):
    names = runpy.run_path(str(file))
    for model in names.values():
        if isinstance(model, type) and issubclass(model, pydantic.BaseModel) and model.__module__ == "<run_path>":
            model.model_rebuild(_types_namespace=names)
    return names


def test_the_typescript_recipe_gives_good_names(billing):
    shell(billing.root, recipe("TypeScript") + f"{TSC} typescript/*.ts")
    assert re.findall(r"^export \w+ (\w+)", billing.read("typescript/OrderPlacedV2.ts"), re.MULTILINE) == [
        *(f"OrderPlacedV2{ending}" for ending in ("", "Payload", "Delivery", "DeliveryLine")),
        *("Money", "Address", "Contact"),
    ]


def test_the_python_recipe_gives_a_producer_closed_models(billing):
    shell(billing.root, recipe("Python").replace("consumes", "produces"))
    names = load(billing.root / "models" / "PaymentReceivedV1.py")
    assert {"PaymentReceivedV1Payload", "PaymentReceivedV1MethodDirectDebit"} <= names.keys()
    with pytest.raises(pydantic.ValidationError, match="Extra inputs"):
        names["Money"](minorUnits=1, currency="EUR", note="")


def test_further_keys_and_nullable_constants_give_sound_types(repo):
    counts = {"type": "object", "patternProperties": {"^[0-9]$": {"type": "integer"}}}
    kind = {"type": ["string", "null"], "enum": ["a"]}
    mixed = {"type": "object", "properties": {"count": {"type": "integer"}}, "additionalProperties": TEXT}
    repo.event("Thing", {"type": "object", "properties": {"counts": counts, "mixed": mixed, "kind": kind}})
    repo.write("contracts/services/audit.yaml", {"consumes": ["Thing"]})
    export = Export(repo, "audit")
    shell(export.root, recipe("Python") + recipe("TypeScript") + f"{TSC} typescript/*.ts")
    message = {"counts": {"1": 1, "other": "x"}, "mixed": {"count": 1, "other": "x"}}
    assert load(export.root / "models" / "ThingV1.py")["ThingV1"](**message).model_dump(exclude_none=True) == message
    fits = jsonschema_rs.validator_for(export.schema("consumes/ThingV1.json")).is_valid
    assert list(map(fits, [message, {"counts": {"1": "x"}}, {"mixed": {"other": 1}}])) == [True, False, False]


def test_the_ajv_recipe_passes_and_can_fail(billing):
    billing.write("check.mjs", recipe("Check messages in JavaScript"))
    (billing.root / "node_modules").symlink_to(NODE / "node_modules")
    shell(billing.root, "node check.mjs")
    billing.write("cases/OrderPlacedV2/valid.json", "{}")
    shell(billing.root, "! node check.mjs")


def test_where_each_name_comes_from(repo):
    def record(**fields):
        return {"type": "object", "properties": fields}

    envelope = record(type=TEXT, meta=record(id=TEXT), payload={"type": "object"})
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": envelope}})
    repo.write(
        "contracts/price-v1.schema.json", record(cents=TEXT) | {"title": "A price, as the shop has always had it"}
    )
    repo.write("contracts/types.schema.json", {"$defs": {"postal_address": record(city=TEXT)}})
    fields = {
        "meta": record(id=TEXT),
        **{name: {"items": record(id=TEXT)} for name in ("entries", "addresses", "stock", "status")},
        "labels": {"additionalProperties": record(id=TEXT)},
        "paid": {"oneOf": [record(kind={"const": "by-card"}), record(id=TEXT) | {"title": "Cash"}, record(x=TEXT)]},
        "gift": {"anyOf": [record(id=TEXT), {"type": "null"}]},
        "state": {"enum": ["a", "b"], "title": "The state"},
        "price": {"$ref": "../price-v1.schema.json"},
        "to": {"$ref": "../types.schema.json#/$defs/postal_address"},
        "off": {"$ref": "#/$defs/Discount"},
    }
    endings = "Payload EnvelopeMeta Meta Entry Address StockItem StatusItem LabelsValue Gift State Discount"
    endings += " Paid PaidByCard PaidCash PaidVariant3"
    wanted = {f"OrderSentV2Dot1{ending}" for ending in ("", *endings.split())} | {"PriceV1", "PostalAddress"}
    for first in ({}, {"added": record(id=TEXT)}):
        written = record(**first, **fields) | {"$defs": {"Discount": record(id=TEXT)}}
        repo.event("sent", written, eventType="order.sent", eventVersion="2.1.0", owner="shop")
        schema = Export(repo, "shop").schema("produces/OrderSentV2Dot1.json")
        assert {one for one in titles_in(schema) if not re.search("Added|DeclaredFields", one)} == wanted
        assert all(one["title"] == name for name, one in schema["$defs"].items())
