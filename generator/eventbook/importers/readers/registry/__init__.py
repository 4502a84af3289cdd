"""Reads the subjects of a schema registry."""
