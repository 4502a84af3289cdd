"""A member syncs, starts and runs the other commands within its hub."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

import eventbook
from company import SETTINGS
from eventbook.output.preview.drafts import Drafts
from eventbook.output.preview.watcher import Watcher
from members.shop_hub import ENTRY_FILE, SCHEMA_FILE, found, rules
from shop import SAMPLE
from support import Repo

READERS = [
    *(["lint"], ["check"], ["check", "--only", "drift"], ["diff", "--against", "HEAD"], ["impact", "OrderPlaced"]),
    *(["new", "InvoiceIssued"], ["asyncapi"], ["validate", SETTINGS], ["site"], ["lint", "--staged"]),
]


def test_no_command_passes_for_want_of_the_hub(company):
    shutil.rmtree(company.billing.root / ".eventbook-local")
    for command in READERS:
        result = company.billing.run(*command)
        assert result.status == 1 and "Run `eventbook sync`." in result.out + result.err, command
    with pytest.raises(eventbook.LoadError, match="has not fetched its hub"):
        eventbook.load(company.billing.root)


@pytest.mark.parametrize("named", [{"git": "../other"}, {"ref": "next"}, {"path": "events"}])
def test_a_copy_of_another_hub_does_not_count(company, named):
    company.billing.write(SETTINGS, {"hub": {"git": "../hub", "member": "billing", **named}})
    assert rules(company.billing, "check") == (1, ["unsynced-hub"])


@pytest.mark.parametrize("lost", ["contracts/members/billing/services/billing.yaml", ".hub.json"])
def test_a_copy_that_has_lost_a_file_does_not_count(company, lost):
    (company.ordering.root / ".eventbook-local/hub" / lost).unlink()
    assert rules(company.ordering, "check") == (1, ["unsynced-hub"])
    company.ordering.ok("sync")
    assert rules(company.ordering, "check") == (0, [])


def test_a_failed_sync_keeps_the_last_hub(company):
    company.hub.root.rename(company.folder / "gone")
    assert company.billing.run("sync").status == 2
    assert rules(company.billing, "check") == (0, [])


@pytest.mark.parametrize(
    ("named", "cause"), [({"git": "../ordering"}, "itself a member"), ({"path": "docs"}, "has no catalog")]
)
def test_what_is_no_hub_is_refused(company, named, cause):
    company.billing.write(SETTINGS, {"hub": {"git": "../hub", "member": "billing", **named}})
    result = company.billing.run("sync")
    assert result.status == 2 and cause in result.err


def test_a_sync_takes_what_schemas_refer_to_and_no_templates(company):

    company.hub.event("Other", {"$ref": "../../shared/id.json"})
    company.hub.write("shared/id.json", {"type": "string"})
    company.hub.write("templates/event.md.j2", "Changed")
    company.change_hub(company.billing)
    assert rules(company.billing, "lint") == (0, [])
    assert not (company.billing.root / ".eventbook-local/hub/templates").exists()


def test_a_hubs_avro_type_is_found_by_name(company):
    money = {"type": "record", "name": "shop.Money", "fields": [{"name": "cents", "type": "long"}]}
    company.hub.write("contracts/money.avsc", money)
    company.change_hub(company.billing)
    company.billing.event("InvoiceIssued")
    invoice = {"type": "record", "name": "Invoice", "fields": [{"name": "total", "type": "shop.Money"}]}
    company.billing.write("contracts/events/InvoiceIssued.avsc", invoice)
    company.billing.ok("impact", "InvoiceIssued", "--field", "total.cents")


def test_a_consumer_reads_anothers_events(company):
    billing, commit = company.billing, company.hub.git("rev-parse", "HEAD").strip()
    eventbook.load(billing.root).validate(SAMPLE)
    billing.write("capture.json", SAMPLE)
    for form in ("text", "json", "markdown"):
        assert commit in billing.ok("validate", "capture.json", "--format", form).out
        impact = company.ordering.ok("impact", "OrderPlaced", "--format", form).out
        assert "billing" in impact and commit in impact
    result = billing.ok("asyncapi", "--service", "billing")
    assert [one["action"] for one in yaml.safe_load(result.out)["operations"].values()] == ["receive"]
    assert commit in result.err


def test_load_names_a_fault_by_the_members_own_path(company):
    company.ordering.edit(ENTRY_FILE, "owner:", "schema: lost.json\nowner:")
    with pytest.raises(eventbook.LoadError) as caught:
        eventbook.load(company.ordering.root)
    assert str(caught.value) == f"{ENTRY_FILE}:3: `lost.json` names no file: contracts/events/lost.json is missing."


def test_new_writes_the_members_own_files_in_the_hubs_envelope(company):
    company.ordering.ok("new", "OrderPlaced")
    assert "urn:shop:money" in company.ordering.read(SCHEMA_FILE.replace("v1", "v2"))
    company.billing.ok("new", "InvoiceIssued", "--owner", "billing")
    assert "occurredAt" in json.loads(company.billing.read("contracts/events/samples/invoice-issued-v1.valid.json"))
    result = company.billing.run("new", "OrderPlaced")
    assert result.status == 2 and "belongs to the member `ordering`" in result.err


def test_a_member_has_no_site_but_can_preview_the_hubs(company):
    ordering = company.ordering
    assert "Nothing to generate" in ordering.ok("generate").out
    assert "cannot import" in ordering.run("import", SCHEMA_FILE).err
    ordering.edit(ENTRY_FILE, "The order exists.", "The order is not yet merged.")
    ordering.ok("site", "--out", company.folder / "html")
    assert "not yet merged" in (company.folder / "html/events/order-placed/index.html").read_text(encoding="utf-8")
    assert ordering.git("status", "--porcelain") == f" M {ENTRY_FILE}\n"


@pytest.mark.parametrize("system", ["github", "gitlab"])
def test_a_member_that_the_hub_does_not_list_starts_with_a_pipeline_that_syncs_and_checks(company, system):
    search = Repo(company.folder / "search")
    search.ok("init", "--hub", company.hub.root.as_uri(), "--ci", system)
    search.write("contracts/services/search.yaml", "consumes: [{event: OrderPlaced, version: 1, effect: projection}]")
    search.commit()
    if system == "github":
        steps = yaml.safe_load(search.read(".github/workflows/eventbook.yml"))["jobs"]["check"]["steps"]
        scripts = [step["run"] for step in steps if "run" in step]
    else:
        scripts = yaml.safe_load(search.read(".gitlab-ci.yml"))["eventbook"]["script"]
    given = dict.fromkeys(["TARGET", "BEFORE", "BRANCH", "DEFAULT_BRANCH", "CI_DEFAULT_BRANCH", "CI_PROJECT_PATH"], "")
    given |= dict.fromkeys(["SERVER", "CI_SERVER_URL"], "https://git.example.com") | {"CI_JOB_TOKEN": "t0ken"}
    given |= {"CATALOG": ".", "GITHUB_STEP_SUMMARY": os.devnull, "PYTHON": sys.executable}
    script = "\n".join(['eventbook() { "$PYTHON" -m eventbook "$@"; }', *scripts[1:]])  # the first installs eventbook
    done = subprocess.run(
        ["sh", "-ec", script], cwd=search.root, env=os.environ | given, capture_output=True, text=True
    )
    assert done.returncode == 0 and "does not list it yet" in done.stdout, done.stdout + done.stderr
    assert not (search.root / "site").exists() and found(search, "check")[0] == 0
    assert "Nothing was missing." in search.ok("init").out


@pytest.mark.parametrize("address", ["https://ada:hunter2@git.example.com/hub.git", "ext::sh -c hunter2"])
def test_init_writes_and_repeats_no_login(repo, address):
    result = repo.run("init", "--hub", address)
    assert result.status == 2 and "hunter2" not in result.out + result.err and not list(repo.root.iterdir())


def test_a_members_draft_follows_its_own_files_and_its_hub(company):
    member, page = company.ordering, "events/order-placed/index.html"
    drafts = Drafts(member.root, "http://127.0.0.1:8000")
    with Watcher(member.root, lambda: None) as watcher:

        def shown():
            return drafts.next(watcher.changes_after_generating({}), ()).read(page).decode()

        assert "In cents." in shown()
        member.edit(ENTRY_FILE, "The order exists.", "The order is not yet merged.")
        assert "not yet merged" in shown()
        company.hub.edit("contracts/money.schema.json", "In cents.", "In pence.")
        company.change_hub(member)
        assert "In pence." in shown()
    assert member.git("status", "--porcelain") == f" M {ENTRY_FILE}\n"
