"""Which character a glyph looks like, whatever its font calls it."""
