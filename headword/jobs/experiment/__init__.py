"""Which model and which options suit a dictionary?"""

from headword.jobs.experiment.job import experiment

__all__ = ["experiment"]
