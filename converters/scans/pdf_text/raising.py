"""Unicode's raised and lowered letters, digits and signs."""

import unicodedata

_BLOCKS = (
    (0xB2, 0xB9),
    (0x2B0, 0x2E4),
    (0x2070, 0x209C),
    (0x1D2C, 0x1DBF),
    (0x2C7C, 0x2C7D),
    (0xAB5C, 0xAB5F),
)


def _forms(tag: str) -> dict[str, str]:
    forms: dict[str, str] = {}
    for form in (chr(code) for first, last in _BLOCKS for code in range(first, last + 1)):
        if (parts := unicodedata.decomposition(form).split())[:1] == [tag]:
            forms.setdefault(chr(int(parts[1], 16)), form)
    return forms | {"-": forms["\u2212"]}


RAISED = _forms("<super>") | {"ʔ": "ˀ"}
LOWERED = _forms("<sub>")
