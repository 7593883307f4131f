"""Can this model read this script?"""

from headword.jobs.probe.job import probe

__all__ = ["probe"]
