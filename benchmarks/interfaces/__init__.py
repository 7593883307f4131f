"""Every command, the Python API and the HTTP routes, on a small book, a usual one and ten times that."""
