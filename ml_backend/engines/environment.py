"""Keys and the time limit, as the user's environment gives them."""

import re

from dictionary.errors import HeadwordError
from dictionary.settings import Settings
from studio.environment import variable

TIMEOUT_SECONDS = 600.0
FLEX_TIMEOUT_SECONDS = 1800.0


def secret(name: str, service: str) -> str:
    """The key in this variable. Raises if it is missing or cannot be a key."""
    value = variable(name)
    if not value:
        raise HeadwordError(f"{service} needs a key. Set {name}, or use --model local, which needs none.")
    if not re.fullmatch(r"[!-~]+", value):
        raise HeadwordError(f"{name} holds a space or a character that no key has. Copy the key again.")
    return value


def time_limit(settings: Settings) -> float:
    """Seconds for one reply."""
    given = variable("HEADWORD_TIMEOUT")
    if not given:
        return FLEX_TIMEOUT_SECONDS if settings.flex else TIMEOUT_SECONDS
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", given) or float(given) < 0.01:
        raise HeadwordError(f"HEADWORD_TIMEOUT is {given!r}. Give a number of seconds, such as 600.")
    return float(given)
