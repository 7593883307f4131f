"""The script probe: test images of any script, and what a model's readings of them show."""
