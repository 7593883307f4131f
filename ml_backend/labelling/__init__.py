"""Stage 2: parse rules (pass 1), field spans (pass 2), and what corrections teach both."""

from ml_backend.labelling.inference import infer_rules, sample_page
from ml_backend.labelling.labeller import Labeller
from ml_backend.labelling.proposals import propose

__all__ = ["Labeller", "infer_rules", "propose", "sample_page"]
