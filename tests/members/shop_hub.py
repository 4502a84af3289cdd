"""In this hub, ordering publishes the shop's OrderPlaced and billing consumes it. Both name the hub."""

import json

from company import SETTINGS, Company
from shop import ENTRY, ENVELOPE, SAMPLE, SCHEMA, SERVICE

ENTRY_FILE, SCHEMA_FILE = "contracts/events/placed-v1.event.yaml", "contracts/events/placed-v1.schema.yaml"
SERVICE_FILE = "contracts/services/billing.yaml"
MONEY = {"$id": "urn:shop:money", "type": "integer", "description": "In cents."}
PLACED = {
    ENTRY_FILE: ENTRY,
    SCHEMA_FILE: SCHEMA + "  totalCents: {$ref: 'urn:shop:money'}\n",
    "contracts/events/samples/placed-v1.valid.json": SAMPLE,
    "contracts/events/samples/placed-v1.invalid.json": SAMPLE.replace('"A-1"', "1"),
}
FLOW = "team: finance\nsteps:\n  - {id: placed, event: OrderPlaced, next: bill}\n  - {id: bill, service: billing}\n"


def build(folder):
    """Its repositories name each other by relative addresses, so the whole folder can be copied."""
    company = Company(folder)
    members = {name: {"git": f"../{name}"} for name in ("ordering", "billing")}
    company.hub.write(SETTINGS, {"envelope": {"schema": "envelope.schema.yaml"}, "members": members})
    company.hub.write("contracts/envelope.schema.yaml", ENVELOPE)
    company.hub.write("contracts/money.schema.json", MONEY)
    company.hub.write("contracts/teams/finance.yaml", {"handle": "@shop/finance"})
    company.hub.write("contracts/flows/to-cash.yaml", FLOW)
    company.naming_the_hub("ordering", PLACED)
    company.naming_the_hub("billing", {SERVICE_FILE: "team: finance\n" + SERVICE})
    company.publish(company.ordering, company.billing)
    return company


def found(repo, *command):
    """Gives the exit status, and the findings without the note that names the hub's commit."""
    result = repo.run(*command, "--format", "json")
    findings = json.loads(result.out)["findings"]
    return result.status, [one for one in findings if one["rule"] != "hub-commit"]


def rules(repo, *command):
    status, findings = found(repo, *command)
    return status, sorted(one["rule"] for one in findings)


def remove(repo, paths):
    for path in paths:
        (repo.root / path).unlink()
