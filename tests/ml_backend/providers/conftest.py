from tests.providers import caller, database, server  # noqa: F401 - fixtures
