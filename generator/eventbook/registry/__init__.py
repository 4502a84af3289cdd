"""Talks to a schema registry by Confluent's API. It is imported only when a registry is asked for."""
