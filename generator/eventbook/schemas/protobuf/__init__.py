"""This package reads Protobuf. The real protoc compiles the files, and the real runtime describes their messages."""
