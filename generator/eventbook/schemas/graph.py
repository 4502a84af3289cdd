"""These have moved to `model/`."""

from eventbook.model.graph import reached
from eventbook.model.grouping import grouped

__all__ = ["grouped", "reached"]
