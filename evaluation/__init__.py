"""Scores model runs against corrected pages."""
