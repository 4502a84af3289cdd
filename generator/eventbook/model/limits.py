"""Input past these sizes is refused. docs/limits.md states them."""

FILE_BYTES = 16 * 1024 * 1024
FILE_VALUES = 1_000_000
DOCUMENT_BYTES = 256 * 1024 * 1024
DOCUMENT_VALUES = 10_000_000
"""An AsyncAPI document may hold a whole catalog, so one that is imported has these in place of a file's limits."""
NESTING = 128
ALIAS_VALUES = 100_000
FIELD_DEPTH = 100
FIELDS = 100_000
REPEATED_FIELDS = 1_000
REFERENCE_CHAIN = 500
DYNAMIC_DEFINITIONS = 10_000
EXAMPLES = 50
"""Each example of a break is a whole message, so without a cap the cost would grow with the square of the fields."""
MESSAGE_FAULTS = 1_000
MESSAGE_VALUES = 2_000_000
PATTERN_BACKTRACKS = 100_000
FETCH_SECONDS = 300
MEMBER_BYTES = 256 * 1024 * 1024
REGISTRY_ANSWER_BYTES = 64 * 1024 * 1024
REGISTRY_REFERENCES = 1_000
