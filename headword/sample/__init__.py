"""A small dictionary of Oŋāri, an invented language, with its true transcript and MDF.

`typeset.py` makes `pages/`, `introduction/` and `gold/` from `lexicon.txt` and `introduction.txt`.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
