"""A company is a hub and its members, as real git repositories."""

import shutil

import yaml

from support import Repo

MONEY = "https://schemas.example.com/money"
QUIET = (
    "missing-partition-key", "missing-retention", "missing-classification", "missing-replay-policy", "missing-meaning",
    "missing-valid-sample", "missing-invalid-sample",
)  # fmt: skip
SETTINGS = "contracts/catalog.yaml"
ORDER = "contracts/events/OrderPlaced.schema.json"
ENTRY = "contracts/events/OrderPlaced.event.yaml"
BILLING = "contracts/services/billing.yaml"


def record(**fields):
    properties = {name: {"type": kind} if isinstance(kind, str) else kind for name, kind in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": False}


class Company:
    """Each repository is a folder in `folder`. The hub's catalog.yaml is written from `settings`."""

    def __init__(self, folder):
        self.folder = folder
        self.hub, self.ordering, self.billing = (Repo(folder / name) for name in ("hub", "ordering", "billing"))
        self.settings = {"rules": dict.fromkeys(QUIET, "off"), "members": {}}

    def copy(self, folder):
        """The copy stands alone only if its repositories name each other by relative addresses."""
        return Company(shutil.copytree(self.folder, folder))

    def member(self, name, **keys):
        """Lists it in the hub, and gives its repository."""
        repo = Repo(self.folder / name)
        self.list(name, **{"git": repo.root.as_uri()} | keys)
        return repo

    def naming_the_hub(self, name, files):
        """Gives a repository that names the hub and has committed `files`. The hub does not list it yet."""
        repo = Repo(self.folder / name)
        for path, content in {SETTINGS: {"hub": {"git": "../hub", "member": name}}, **files}.items():
            repo.write(path, content)
        repo.commit()
        return repo

    def list(self, name, **keys):
        self.settings["members"].setdefault(name, {}).update(keys)
        self.save()

    def save(self):
        self.hub.write(SETTINGS, yaml.safe_dump(self.settings, sort_keys=False))

    def publish(self, *members):
        """The hub syncs, generates and commits, and then `members` fetch it."""
        for command in ("sync", "generate"):
            self.hub.ok(command)
        self.change_hub(*members)

    def change_hub(self, *members):
        self.hub.commit()
        for member in members:
            member.ok("sync")

    def gate(self):
        """Gives the exit status of the hub's check against its last commit, and the findings by rule."""
        self.hub.ok("generate")
        result = self.hub.run("check", "--against", "HEAD", "--format", "json")
        return result.status, {one["rule"]: one for one in result.findings}


def start(folder):
    """`ordering` publishes OrderPlaced with the hub's Money, and `billing` reads its `note`."""
    company = Company(folder)
    company.hub.write("contracts/events/common/money.schema.json", {"$id": MONEY, **record(cents="integer")})
    for name in ("ordering", "billing"):
        company.member(name)
    company.ordering.event("OrderPlaced", record(id="string", note="string", total={"$ref": MONEY}), owner="ordering")
    company.ordering.write("contracts/services/ordering.yaml", {"team": "orders"})
    company.billing.write(BILLING, {"team": "finance", "consumes": [{"event": "OrderPlaced", "fields": ["note"]}]})
    company.ordering.commit()
    company.billing.commit()
    company.publish()
    return company
