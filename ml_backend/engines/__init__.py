"""Engines turn a request into a reply. They know nothing of the stages."""
