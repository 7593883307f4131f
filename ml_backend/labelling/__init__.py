"""Stage 2: parse rules (pass 1), field spans (pass 2), and what corrections teach both."""

from ml_backend.labelling.inference import infer_rules, sample_page
from ml_backend.labelling.labeller import Labeller
from ml_backend.labelling.local import draft_under_rules
from ml_backend.labelling.proposals import opening_pages, propose, propose_from_pages

__all__ = [
    "Labeller",
    "draft_under_rules",
    "infer_rules",
    "opening_pages",
    "propose",
    "propose_from_pages",
    "sample_page",
]
