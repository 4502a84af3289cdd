"""Writes JSON Schemas for other people's validators and code generators, and for a small catalog."""
