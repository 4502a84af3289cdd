"""Schema registries for tests: a stand-in on loopback, or the real one that EVENTBOOK_TEST_REGISTRY names."""
