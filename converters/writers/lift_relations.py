"""Cross-references as FLEx's lexical relations: its names for them, and what each may link."""

from converters.entry_ids import derived_id
from converters.writers.lift_xml import Node, trait
from dictionary.entry import Entry

COMPONENT = "_component-lexeme"
"""Links a variant or a complex form to its main entry."""
SUBENTRY = "Unspecified Complex Form"

_COMPLEX_FORMS = (SUBENTRY, "Derivative")
# The relation types of a new FLEx project. It makes any other name a type that links entries or senses.
BETWEEN_ENTRIES = frozenset({"Compare", COMPONENT, *_COMPLEX_FORMS})
BETWEEN_SENSES = frozenset(
    {
        "Synonyms",
        "Antonym",
        "Part",
        "Whole",
        "Specific",
        "Generic",
        "Calendar",
        "Classified Noun",
        "Classifier",
    }
)
_NAMES = {name.casefold(): name for name in (*BETWEEN_SENSES, "Compare")} | {
    **dict.fromkeys(("syn", "synonym"), "Synonyms"),
    **dict.fromkeys(("ant", "antonyms"), "Antonym"),
    **dict.fromkeys(("", "cf"), "Compare"),
    "spec": "Specific",
    "gen": "Generic",
}


def flex_name(name: str) -> str:
    """FLEx's name for the relation that an `\\lf` names, or else the name itself."""
    return _NAMES.get(name.casefold().rstrip("."), name)


def word_id(entry: Entry, number: int) -> str:
    """The id of the LIFT entry for a headword (number 0) or one of its subentries."""
    return derived_id(entry.id, f"subentry {number}") if number else entry.id


def sense_id(word: str, number: int) -> str:
    """The id of a word's sense, counted from 1. Every word has a first sense."""
    return derived_id(word, f"sense {number}")


def relation(kind: str, word: str) -> Node:
    """A link to the word with this id: to its first sense, if FLEx has that kind only between senses."""
    if kind not in _COMPLEX_FORMS:
        return Node(type=kind, ref=sense_id(word, 1) if kind in BETWEEN_SENSES else word)
    node = Node(type=COMPONENT, ref=word)
    # Without `is-primary`, FLEx does not show the form under its main entry.
    node.traits += [trait("is-primary", "true"), trait("complex-form-type", kind)]
    return node
