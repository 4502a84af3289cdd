"""Describes the catalog as an AsyncAPI 3.0 document."""

from eventbook.render.asyncapi.document import asyncapi_yaml

__all__ = ["asyncapi_yaml"]
