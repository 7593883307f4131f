"""What paid work is expected to cost, said before it starts."""

from dataclasses import dataclass

from dictionary.wording import counted, dollars


@dataclass(frozen=True)
class Estimate:
    pages: int
    costs: dict[str, float | None]
    """US dollars for each paid model; None where no price is known."""
    spent: float
    budget: float | None

    def sentences(self, what: str = "") -> list[str]:
        """`what` names the work, if the number of pages does not."""
        said = [estimated(what or counted(self.pages, "page"), *cost) for cost in self.costs.items()]
        if said and self.budget is not None:
            said.append(f"The budget is {dollars(self.budget)}, of which {dollars(self.spent)} is spent.")
        return said


def estimated(what: str, model: str, cost: float | None) -> str:
    amount = "unknown, as the model has no known price" if cost is None else f"about {dollars(cost)}"
    return f"Estimated cost of {what} with {model}: {amount}."
