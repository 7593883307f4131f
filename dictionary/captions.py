"""Printed words that announce a field, in lower case and without their full stops, with its marker."""

_CAPTIONS = {
    "cf": "see cf voir véase ver vide siehe vgl lihat см ср 参考 参见 參見 → ⇒ ☞",
    "sy": "syn sinón син 同义词 同義詞",
    "an": "ant opp 反义词 反義詞",
    "va": "var",
    "et": "etym étym 词源 詞源 <",
    "lt": "lit litt",
    "pl": "pl",
}
CAPTIONS = {word: marker for marker, words in _CAPTIONS.items() for word in words.split()}
