"""Compares two revisions of a Protobuf message. A direction passes only if the reader gets what was written."""
