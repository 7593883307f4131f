"""One text from several readings."""
