"""What paid work is expected to cost, and who is sent the pages. Both are said before the work starts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from dictionary.wording import counted, dollars
from ml_backend.calls import Caller
from ml_backend.engines.registry import Spec

ASK_ABOVE = 5.0
"""US dollars. A person is asked before a run that is expected to cost more, unless there is a budget."""
_PAGES_SENT = "the scans and their text, and your alphabet and guidelines"


@dataclass(frozen=True)
class Estimate:
    """The expected cost of some work with each paid model, and who is sent the pages for the first time."""

    pages: int
    costs: dict[str, float | None]
    """US dollars for each paid model; None where no price is known."""
    spent: float
    budget: float | None
    work: str = ""
    """Names the work, if the number of pages does not."""
    first_uses: tuple[str, ...] = ()
    """The hosted models that have not been sent anything of this dictionary yet."""
    later: "Estimate | None" = None
    """The estimate for the work that follows this: later in the same run, or in the backend."""
    sent: str = _PAGES_SENT
    """What the models of `first_uses` will be sent."""

    @classmethod
    def of(
        cls,
        caller: Caller,
        pages: int,
        costs: dict[str, float | None],
        work: str = "",
        others: Iterable[str | Spec] = (),
    ) -> "Estimate":
        """An estimate with the caller's spending and budget. `others` are further models that get pages."""
        return cls(pages, costs, caller.spent(), caller.budget, work, caller.first_uses([*costs, *others]))

    @property
    def total(self) -> float:
        """US dollars for this work and the later, counting only the models whose price is known."""
        return sum(filter(None, self.costs.values())) + (self.later.total if self.later else 0)

    @property
    def needs_consent(self) -> bool:
        return self.budget is None and self.total > ASK_ABOVE

    def sentences(self) -> list[str]:
        said = [
            estimated(part.work or counted(part.pages, "page"), *cost)
            for part in filter(None, (self, self.later))
            for cost in part.costs.items()
        ]
        if said and self.budget is not None:
            said.append(f"The budget is {dollars(self.budget)}, of which {dollars(self.spent)} is spent.")
        return [*(privacy_notice(model, self.sent) for model in self.first_uses), *said]


OnEstimate = Callable[[Estimate], None]


def labelling_cost(caller: Caller, model: str | Spec, pages: int, *, with_rules: bool) -> float | None:
    """US dollars for the fields of so many pages, and perhaps the parse rules. None at an unknown price."""
    costs = [caller.estimate(model, "fields", pages), caller.estimate(model, "rules", int(with_rules))]
    return None if None in costs else sum(filter(None, costs))


def estimated(what: str, model: str, cost: float | None) -> str:
    amount = "unknown, as the model has no known price" if cost is None else f"about {dollars(cost)}"
    return f"Estimated cost of {what} with {model}: {amount}."


def privacy_notice(model: str, sent: str = _PAGES_SENT) -> str:
    return f"{model} is hosted: it is sent {sent}, and on a free tier its provider may train on them."
