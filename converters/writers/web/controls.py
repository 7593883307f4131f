"""The words on the web dictionary's controls, in every language of the catalogue."""

from collections.abc import Iterable

from dictionary import catalogue
from dictionary.catalogue import N_

_CONTROLS = {
    "search": N_("Search words and meanings"),
    "words": N_("Words"),
    "meanings": N_("Meanings"),
    "about": N_("About"),
    "language": N_("Language"),
    "letters": N_("Special letters"),
    "count": N_("{shown} of {all} entries"),
    "nothing": N_("Nothing was found."),
    "page": N_("page {number}"),
    "print": N_("As printed"),
    "scan": N_("Open the scan"),
    "back": N_("Back"),
    "draft": N_("not yet checked"),
    "incomplete": N_("may be cut short"),
    "title": N_("Title"),
    "author": N_("Author"),
    "year": N_("Year"),
    "source": N_("Source"),
    "rights": N_("Rights"),
    "access": N_("Conditions of use"),
    "credits": N_("Made with the help of"),
    "unnamed": N_("others who are not named here: {number}"),
}


def words(labels: Iterable[str]) -> dict[str, dict[str, dict[str, str]]]:
    """By language, the controls by key and the fields' labels by their English names."""
    names = list(labels)
    return {
        language: {
            "controls": {key: translate(text) for key, text in _CONTROLS.items()},
            "labels": {name: translate(name) for name in names},
        }
        for language in catalogue.languages()
        for translate in [catalogue.translations(language).gettext]
    }
