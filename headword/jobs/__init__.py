"""The work behind each command, which is also the Python API. Jobs return results and print nothing."""
