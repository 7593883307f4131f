"""Text as images: fonts, direction, shaping, drawing and wear."""
