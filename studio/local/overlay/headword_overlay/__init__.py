"""What Headword adds to Label Studio: Django middleware, which `headword_settings` installs."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Handler = Callable[[Any], Any]
"""Takes a Django request and returns a response."""
