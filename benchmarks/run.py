"""Times every command and the Python API, and prints Markdown tables. docs/benchmarks.md gives the method."""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import changes
import peer_inputs
import preview
import synthetic
from catalogs import PROJECT, clear, made, real_catalogs
from commands import Jobs
from measure import EVENTBOOK, in_turns, measure, table
from traffic import time_api, write_records, write_traffic

import members

MESSAGES, RECORDS = 200_000, 50_000
API = """
import sys, eventbook
catalog = eventbook.load(".")
for line in open("traffic.jsonl", "rb"):
    if sys.argv[1] == "validate":
        catalog.validate(line)
    else:
        catalog.contracts[0].read(line)
"""


def ratios(small, large):
    return [small, large, f"{large.seconds / small.seconds:.1f}", f"{large.megabytes / small.megabytes:.1f}"]


def time_jobs(roots, args):
    columns = [dict(Jobs(root, args.runs).costs(html=not args.no_html)) for root in roots.values()]
    table(["Job", *roots], [[job, *(column[job] for column in columns)] for job in columns[0]])


def time_commands(folder, args):
    shapes = [(10, "json-schema"), *((1000, language) for language in synthetic.LANGUAGES)]
    time_jobs({f"{size:,}, {name}": made(folder, events=size, seed=2, language=name) for size, name in shapes}, args)


def time_real_catalogs(folder, args):
    if roots := real_catalogs(folder):
        time_jobs(roots, args)


def time_changes(folder, args):
    rows = [[what, *ratios(*costs)[:3]] for what, *costs in changes.shared_changes(folder, args.runs)]
    table(["One optional field, at 1,000 events", "`check`", "`check --against`", "Time, times"], rows)
    rows = [
        [name, *ratios(*(changes.narrowed_variant(folder, args.runs, variant, count) for count in (100, 1000)))[:3]]
        for name, variant in changes.VARIANTS.items()
    ]
    table(["`diff` of one variant, among those told apart by", "100 variants", "1,000", "Time, times"], rows)


def time_messages(folder, args):
    rows = []
    jobs = [("`eventbook validate`", events) for events in (10, 100, 1000)]
    for job, events in [*jobs, ("`catalog.validate`", 100), ("`contract.read`", 1)]:
        root = made(folder, events=events)
        write_traffic(root, root / "traffic.jsonl", MESSAGES)
        api = [sys.executable, "-c", API, job.strip("`").rpartition(".")[2]]
        cost = measure([*EVENTBOOK, "validate", "traffic.jsonl"] if " " in job else api, root, args.runs)
        rows.append([job, events, cost, f"{MESSAGES / cost.seconds:,.0f}"])
    table([f"{MESSAGES:,} messages", "Event types", "Cost, with start-up", "Messages a second"], rows)
    costs = []
    for language in synthetic.LANGUAGES:
        root = made(folder, events=10, language=language)
        write_records(root, root / "records.jsonl", RECORDS)
        costs.append(measure([*EVENTBOOK, "validate", "records.jsonl"], root, args.runs))
    table([f"{RECORDS:,} `kcat -J` records", *synthetic.LANGUAGES], [["`eventbook validate`", *costs]])
    time_api()


def time_previews(folder, args):
    shapes = [(size, "json-schema") for size in (100, 1000, 5000)] + [(1000, "avro"), (1000, "protobuf")]
    roots = {f"{size:,}, {name}": made(folder, events=size, seed=5, language=name) for size, name in shapes}
    for some in filter(None, (roots, real_catalogs(folder))):
        table(["To the page, by the clock (and in CPU)", *some], preview.rows(some, args.runs))


def time_growth(folder, args):
    header = ["Small", "Large", "Time, times", "Memory, times"]
    small, large = (
        dict(Jobs(made(folder, events=size, seed=4), 1).costs(html=not args.no_html)) for size in (1000, 10_000)
    )
    table(["1,000 events, then 10,000", *header], [[job, *ratios(small[job], large[job])] for job in small])
    shapes = {
        "Avro events: 500, 5,000": lambda times: {"events": 500 * times, "language": "avro"},
        "Protobuf events: 500, 5,000": lambda times: {"events": 500 * times, "language": "protobuf"},
        "Fields in each of 10 events: 1,000, 10,000": lambda times: {"events": 10, "fields": 1000 * times},
        "Events on one topic: 500, 5,000": lambda times: {"events": 500 * times, "per_topic": 10**6},
    }
    rows = []
    for name, shape in shapes.items():
        roots = [made(folder, **shape(times)) for times in (1, 10)]
        for job in ("generate", "check"):
            costs = (
                measure([*EVENTBOOK, job], root, args.runs, clear(root, "site") if job == "generate" else None)
                for root in roots
            )
            rows.append([name, f"`{job}`", *ratios(*costs)])
    table(["Ten times the", "Job", *header], rows)


def time_targets(folder, args):
    rows = [["`check` on the example catalog", measure([*EVENTBOOK, "check"], PROJECT, 5 * args.runs), "", ""]]

    def compare(job, ours, theirs):
        ratios = f"{theirs.seconds / ours.seconds:.1f}, {theirs.megabytes / ours.megabytes:.1f}" if theirs else ""
        rows.append([job, ours, theirs or "", ratios])

    def generating(root):
        return partial(measure, [*EVENTBOOK, "generate"], root, before=clear(root, "site"))

    root = made(folder, events=1000)
    others = {language: generating(made(folder, events=1000, language=language)) for language in ("avro", "protobuf")}
    jobs = {"generate": generating(root), "check": partial(measure, [*EVENTBOOK, "check"], root)}
    documents = peer_inputs.ASYNCAPI if args.peers else {}
    for name, write in documents.items():
        write(root, document := folder / f"{len(jobs)}.yaml")
        jobs[name] = partial(measure, ["node", "generate.cjs", document, folder / "out"], args.peers / "asyncapi")
    costs = in_turns(jobs | others, args.runs)
    for name in documents or [""]:
        for job in ("generate", "check"):
            compare(f"`{job}`, 1,000 events{name}", costs[job], costs.get(name))
    for language in others:
        compare(f"`generate`, 1,000 events in {language}", costs[language], None)
    if not args.no_html:
        compare(
            "`site`, 1,000 events", measure([*EVENTBOOK, "site"], root, args.runs, clear(root, "site", "build")), None
        )
        root = made(folder, events=500)
        ours = measure([*EVENTBOOK, "site"], root, args.runs, clear(root, "site", "build"))
        size = sum(file.stat().st_size for file in (root / "build").rglob("*") if file.is_file())
        compare(
            f"Contracts to HTML, 500 events ({size / 1e6:.0f} MB of it)",
            ours,
            args.peers and eventcatalog(root, args.peers / "eventcatalog"),
        )
    table(["Job", "eventbook", "Peer", "Peer's time and memory, times"], rows)


def eventcatalog(root, peers):
    """Its build reports usage and cannot be told not to, so it runs without a network."""
    clear(peers, "events", "services", "dist", ".eventcatalog-core")()
    peer_inputs.write_eventcatalog(root, peers)
    return measure(["unshare", "-rn", "node_modules/.bin/eventcatalog", "build"], peers)


PARTS = {
    "targets": time_targets,
    "commands": time_commands,
    "real": time_real_catalogs,
    "changes": time_changes,
    "messages": time_messages,
    "preview": time_previews,
    "hub": lambda folder, args: members.time_a_hub(folder),
    "growth": time_growth,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-html", action="store_true", help="leave out the site's build, which is the slowest job")
    parser.add_argument(
        "--peers",
        type=lambda text: Path(text).resolve(),
        metavar="DIR",
        help="a scratch copy of benchmarks/peers, after `npm install` in each folder",
    )
    options = parser.parse_args()
    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory() as temporary:
            PARTS[part](Path(temporary), options)
