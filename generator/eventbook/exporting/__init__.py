"""Writes what one service needs of the catalog: schemas, contract tests, and a small catalog."""
