"""One module per command: its options and its output. Imports that take time stay inside functions."""
