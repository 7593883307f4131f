"""The work behind each command, which is also the Python API. Jobs return results and print nothing."""

DEFAULT_AUTHOR = "admin"
"""The name under which a page's history and its questions record what a command does."""
