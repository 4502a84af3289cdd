"""Two judges that share no code with the gate: `buf breaking`, and Protobuf's runtime on random messages."""

import json
import os
import subprocess

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from support import NODE, Repo, need

_EDGES = {
    FieldDescriptor.CPPTYPE_INT32: [0, 1, -1, 2**31 - 1, -(2**31)],
    FieldDescriptor.CPPTYPE_INT64: [0, 1, -1, 2**63 - 1, -(2**63)],
    FieldDescriptor.CPPTYPE_UINT32: [0, 1, 2**32 - 1],
    FieldDescriptor.CPPTYPE_UINT64: [0, 1, 2**64 - 1],
    FieldDescriptor.CPPTYPE_BOOL: [False, True],
    FieldDescriptor.CPPTYPE_FLOAT: [0.0, 1.5],
    FieldDescriptor.CPPTYPE_DOUBLE: [0.0, 0.1],
    FieldDescriptor.CPPTYPE_STRING: ["", "é"],
}
_DEPTH = 3


def buf_refusals(root, old, new, category):
    """Takes two mappings of path to text, and gives what buf finds in one call. With no dependency, it stays local."""
    buf = NODE / "node_modules" / ".bin" / "buf"
    need(buf.exists(), "`npm install` in tests/node")
    for name, files in (("old", old), ("new", new)):
        folder = Repo(root / name)
        folder.write("buf.yaml", {"version": "v2", "breaking": {"use": [category]}})
        for path, text in files.items():
            folder.write(path, text)
    command = [buf, "breaking", "--against", root / "old", "--error-format", "json"]
    env = os.environ | {"BUF_CACHE_DIR": str(root / "cache")}
    done = subprocess.run(command, cwd=root / "new", env=env, capture_output=True, text=True)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == (100 if found else 0), done.stderr
    assert [one for one in found if one["type"] == "COMPILE"] == []
    return found


def random_message(rng, descriptor):
    message = GetMessageClass(descriptor)()
    _fill(rng, message, 0)
    return message


def _is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _scalar(rng, field):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    return rng.choice([b"", b"\xff"] if field.type == field.TYPE_BYTES else _EDGES[field.cpp_type])


def _fill(rng, message, depth):
    name = message.DESCRIPTOR.full_name
    if name.startswith("google.protobuf.") and not name.endswith(("32Value", "64Value", "BoolValue")):
        if "seconds" in message.DESCRIPTOR.fields_by_name:
            message.seconds = rng.randrange(1000)
        return
    for field in rng.sample(list(message.DESCRIPTOR.fields), len(message.DESCRIPTOR.fields)):
        if not field.is_required and (rng.random() < 0.3 or (field.message_type and depth >= _DEPTH)):
            continue
        held = getattr(message, field.name)
        for _ in range(2 if field.is_repeated else 1):
            if _is_map(field):
                key, value = field.message_type.fields
                if value.message_type:
                    _fill(rng, held[_scalar(rng, key)], depth + 1)
                else:
                    held[_scalar(rng, key)] = _scalar(rng, value)
            elif field.message_type:
                inner = held.add() if field.is_repeated else held
                inner.SetInParent()
                _fill(rng, inner, depth + 1)
            elif field.is_repeated:
                held.append(_scalar(rng, field))
            else:
                setattr(message, field.name, _scalar(rng, field))


def losses(written, reader, *, in_json=False):
    """Sends a message to a reader, and gives the ways in which that gets something else."""
    read = GetMessageClass(reader)()
    try:
        if not in_json:
            read.ParseFromString(written.SerializeToString())
            return list(_losses(written, read))
        found = []
        for as_written in (False, True):
            read.Clear()
            text = json_format.MessageToJson(written, preserving_proto_field_name=as_written)
            found += _losses(written, json_format.Parse(text, read, ignore_unknown_fields=True))
    except (DecodeError, json_format.ParseError) as error:
        return [str(error)]
    return found


def _losses(written, read):
    own, other = written.DESCRIPTOR, read.DESCRIPTOR
    if own.full_name != other.full_name and "google.protobuf" in (own.file.package, other.file.package):
        yield f"{own.full_name} is taken for {other.full_name}"
    if not read.IsInitialized():
        yield f"{other.full_name} lacks a required field"
    for field in own.fields:
        twin = other.fields_by_number.get(field.number)
        if other.fields_by_name.get(field.name, twin) is not twin:
            yield f"{field.full_name} is looked for under another number"
        if not twin:
            continue
        sent, got = (_values(*side) for side in ((written, field), (read, twin)))
        if sent.keys() != got.keys():
            yield f"{field.full_name} is sent as {sent} and read as {got}"
        for key in sent.keys() & got.keys():
            if hasattr(sent[key], "DESCRIPTOR") and hasattr(got[key], "DESCRIPTOR"):
                yield from _losses(sent[key], got[key])
            elif repr(sent[key]) != repr(got[key]):
                yield f"{field.full_name} is sent as {sent[key]!r} and read as {got[key]!r}"


def _values(message, field):
    """Gives each value of a field by its place, which for a single one says whether it is set."""
    held = getattr(message, field.name)
    if _is_map(field):
        found, field = {repr(key): held[key] for key in held}, field.message_type.fields_by_name["value"]
    elif field.is_repeated:
        found = dict(enumerate(held))
    elif not field.has_presence or message.HasField(field.name):
        found = {"set": held}
    else:
        found = {"unset": None if field.message_type else held}
    listed = field.enum_type and field.enum_type.values_by_number
    return {key: (value, value in listed) if listed else value for key, value in found.items()}
