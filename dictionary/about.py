"""What the exports say about the book, and whom they credit."""

from pydantic import BaseModel, ConfigDict

from dictionary.wording import counted

_CONFIG = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)


class Credit(BaseModel):
    """A person who worked on the dictionary."""

    model_config = _CONFIG

    name: str
    role: str = ""
    agreed: bool = False
    """They agreed to be named. Without this, no export holds their name or role."""

    def __str__(self) -> str:
        return f"{self.name} ({self.role})" if self.role else self.name


class About(BaseModel):
    model_config = _CONFIG

    title: str = ""
    author: str = ""
    """Of the printed book."""
    year: str = ""
    source: str = ""
    """The edition that was scanned, and who holds it."""
    rights: str = ""
    access: str = ""
    """Who may use the dictionary, and on what conditions."""
    credits: tuple[Credit, ...] = ()

    @property
    def named(self) -> list[Credit]:
        """The people who agreed to be named."""
        return [credit for credit in self.credits if credit.agreed]

    def facts(self) -> dict[str, str]:
        """All that may be published, by key, each on one line. What is not given is left out."""
        people = list(map(str, self.named))
        if unnamed := len(self.credits) - len(people):
            people.append(f"{counted(unnamed, 'contributor')} not named here")
        facts = self.model_dump() | {"credits": "; ".join(people)}
        return {key: " ".join(value.split()) for key, value in facts.items() if value}
