"""Engines, the two stages, learning, the workflow that moves pages on, and the web app."""
