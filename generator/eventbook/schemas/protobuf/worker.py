"""Runs protoc for `protoc.py`, as a script in a process of its own. Each line of input holds one call's arguments."""

import json
import sys

if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    from grpc_tools import protoc  # type: ignore[import-untyped]

    print("ready", flush=True)
    for line in sys.stdin:
        print(protoc.main(["protoc", *json.loads(line)]), flush=True)
