"""Times a hub of many members, and the gate in one of them.

Each member is a git repository on this disk, with one synthetic service and its ten events.
"""

import json
import re
import shutil
import time

from catalogs import add_a_field, commit
from measure import EVENTBOOK, measure, table
from synthetic import build

_MONEY = "https://schemas.example.com/money"


def split(folder, members):
    """Gives the hub."""
    contracts = folder / "hub/contracts"
    build(contracts.parent, events=members * 10)
    money = contracts / "events/common/money-v1.schema.json"
    money.write_text(json.dumps({"$id": _MONEY} | json.loads(money.read_text())))
    homes = {file: file.stem for file in contracts.glob("services/*")}
    for entry in contracts.rglob("*.event.yaml"):
        owner = re.search(r"owner: (\S+)", entry.read_text())[1]
        homes |= dict.fromkeys(entry.parent.rglob(f"{entry.name.partition('.')[0]}.*"), owner)
    for file, name in homes.items():
        moved = folder / name / file.relative_to(contracts.parent)
        moved.parent.mkdir(parents=True, exist_ok=True)
        moved.write_text(file.read_text().replace("../common/money-v1.schema.json", _MONEY))
        file.unlink()
    listed = {name: {"git": (folder / name).as_uri()} for name in sorted(set(homes.values()))}
    for name in listed:
        commit(folder / name)
    with open(contracts / "catalog.yaml", "a") as settings:
        settings.write(f"members: {json.dumps(listed)}\n")
    return contracts.parent


def time_a_sync(job, hub):
    start = time.monotonic()
    return [job, measure([*EVENTBOOK, "sync"], hub), f"{time.monotonic() - start:.1f} s"]


def time_the_gate(hub, member):
    """The member adds a field to each of its ten events."""
    measure([*EVENTBOOK, "generate"], hub)
    measure([*EVENTBOOK, "init", "--hub", hub.as_uri()], member)
    for repository in (hub, member):
        commit(repository)
    for file in member.glob("contracts/events/**/*.schema.json"):
        add_a_field(file)
    yield time_a_sync("A member's `sync`", member)
    yield ["The hub's `check`", measure([*EVENTBOOK, "check"], hub, runs=3), ""]
    yield ["A member's `check --against`", measure([*EVENTBOOK, "check", "--against", "HEAD"], member, runs=3), ""]


def costs(folder, members):
    hub = split(folder, members)
    yield time_a_sync("The first `sync`", hub)
    shutil.rmtree(hub / ".eventbook-local")
    yield time_a_sync("`sync` in a fresh checkout", hub)
    yield time_a_sync("`sync` with nothing new", hub)
    yield from time_the_gate(hub, folder / "service-0")


def time_a_hub(folder):
    small, large = (list(costs(folder / str(members), members)) for members in (10, 100))
    header = ["Job", "10 members", "By the clock", "100 members", "By the clock"]
    table(header, [[*one, *other[1:]] for one, other in zip(small, large, strict=True)])
