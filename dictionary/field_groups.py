"""Fields that go together within a sense, such as an example and its translations."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from dictionary.entry import Field
from dictionary.markers import MARKERS

PARENT = {code: row.parent for code, row in MARKERS.items() if row.parent not in ("", "lx", "se", "ps", "sn")}
"""For each member of a group, the marker that it stands under."""

_OPTIONAL = frozenset({"rf", "pd", "pdl"})
_REACH = 64
"""How many fields back a member looks for its group."""


class Item:
    """A field and the fields under it."""

    __slots__ = ("children", "field")

    def __init__(self, field: Field, children: tuple["Item", ...] = ()) -> None:
        self.field = field
        self.children = children

    def flat(self) -> Iterator[Field]:
        yield self.field
        for child in self.children:
            yield from child.flat()

    def last(self, marker: str) -> "Item | None":
        """This item or, of those under it, the last one with the marker."""
        if self.field.marker == marker:
            return self
        return next(filter(None, (child.last(marker) for child in reversed(self.children))), None)


class Shelf(list[Item]):
    """The items of one sense, in printed order."""

    __slots__ = ()

    def attach(self, member: Field) -> bool:
        """Put a member under its parent, or under an empty one. False if the parent was not open."""
        code = PARENT[member.marker]
        if self and (parent := self[-1].last(code)) and len(parent.children) < _REACH:
            parent.children += (Item(member),)
            return True
        if code not in _OPTIONAL and (was_open := self._attach_further_back(member, code)) is not None:
            return was_open
        if code in _OPTIONAL or not member.value:
            self.append(Item(member))
            return True
        if code in PARENT and PARENT[code] not in _OPTIONAL:
            self.append(Item(Field(PARENT[code], "")))
            self[-1].children = (Item(Field(code, ""), (Item(member),)),)
        else:
            self.append(Item(Field(code, ""), (Item(member),)))
        return False

    def _attach_further_back(self, member: Field, code: str) -> bool | None:
        """Custom fields in between join the group. After others, the member must not be a second one."""
        for distance, item in enumerate(reversed(self[-_REACH:])):
            if distance and (parent := item.last(code)):
                between = self[-distance:]
                if all(other.field.marker not in MARKERS for other in between):
                    parent.children += (*between, Item(member))
                    del self[-distance:]
                    return True
                if parent.last(member.marker):
                    return None
                parent.children += (Item(member),)
                return False
        return None


def parents_first(fields: Sequence[Field]) -> list[Field]:
    """Turn round the groups of a sense that prints them backwards: translation first, source last."""
    turned = []
    for _, stretch in groupby(fields, key=lambda field: field.marker in ("se", "ps", "sn")):
        sense = list(stretch)
        present = {field.marker for field in sense}
        for parent in ("xv", "lv", "cf", "va", "et", "rf"):
            if parent in present:
                sense = _turned(sense, parent)
        turned += sense
    return turned


def _turned(sense: list[Field], parent: str) -> list[Field]:
    """Unchanged unless every member stands straight before a parent, and the first before any."""
    turned: list[Field] = []
    waiting: list[Field] = []
    seen_member = False
    for field in sense:
        above = PARENT.get(field.marker, "")
        if parent in (above, PARENT.get(above)):
            if any(other.marker == field.marker for other in waiting):
                return sense
            waiting.append(field)
            seen_member = True
        elif (waiting and field.marker != parent) or (field.marker == parent and not seen_member):
            return sense
        else:
            turned += [field, *waiting]
            waiting = []
    return sense if waiting else turned
