"""Seeded dictionaries, typeset by four programs and read back."""
