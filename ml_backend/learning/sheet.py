"""The former name of `styled_text`, which `workflow/replacing.py` still imports."""

from ml_backend.learning.styled_text import StyledText

Sheet = StyledText
