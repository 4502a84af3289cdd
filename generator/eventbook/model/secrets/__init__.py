"""Finds and removes secrets in text and in JSON values, for all that eventbook writes, prints or publishes."""

from eventbook.model.secrets.placeholders import REDACTED, is_placeholder
from eventbook.model.secrets.text import without_secrets
from eventbook.model.secrets.values import Secret, redacted, replaced, secrets_in

__all__ = ["REDACTED", "Secret", "is_placeholder", "redacted", "replaced", "secrets_in", "without_secrets"]
