"""Captions: printed words that belong to no field, and may announce one."""

from dictionary.letters import fold
from dictionary.rules import ParseRules
from dictionary.rules.kinds import plain_sign

_CAPTIONS = {
    "cf": "see cf compare voir véase ver vide siehe vgl lihat см ср 参考 参见 參見 → ⇒ ☞",
    "sy": "syn synonym sinón син 同义词 同義詞",
    "an": "ant antonym opp 反义词 反義詞",
    "va": "var variant",
    "et": "etym étym 词源 詞源 <",
    "bw": "empr 借词",
    "lt": "lit litt",
    "pl": "pl",
}
CAPTIONS = {word: marker for marker, words in _CAPTIONS.items() for word in words.split()}
"""Those that many books share, in lower case and without their full stops, each with its marker."""


def is_ruled_out(text: str, rules: ParseRules) -> bool:
    """Whether a text holds nothing but the captions and entry signs that the rules in force name."""
    named = [rule.caption for rule in rules.captions if rule.use]
    named += [plain_sign(rule.sign) for rule in rules.entries if rule.use]
    letters = fold(text)
    for caption in sorted(map(fold, named), key=len, reverse=True):
        letters = letters.replace(caption, "")
    return not letters
