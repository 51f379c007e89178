"""What `explain` found, and its printout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class Limit(NamedTuple):
    """A constraint, or a variable's bounds, at the answer. Of two limits, it is about the nearer."""

    value: float
    #: "<=", ">=" or "=".
    relation: str
    limit: float
    #: The distance to the limit, in its own units: 0 if it binds, and negative if it is broken.
    slack: float
    #: The change in the best value if the limit's number goes up by one, as a rate; None where there is none.
    price: float | None

    @property
    def binds(self) -> bool:
        return self.slack == 0


@dataclass(frozen=True, repr=False)
class Explanation:
    """Which limits hold an answer back, and what each is worth."""

    #: By name; the constraints with the tightest first.
    constraints: dict[str, Limit]
    bounds: dict[str, Limit]
    #: Why any price is missing, and what the others take for granted.
    notes: list[str]
    #: How many solutions the objective was called on.
    calls: int

    @property
    def prices(self) -> dict[str, float | None]:
        """For each constraint, the change in the best value for one more unit of its limit; 0 if it does not bind."""
        return {name: each.price for name, each in self.constraints.items()}

    @property
    def slack(self) -> dict[str, float]:
        return {name: each.slack for name, each in self.constraints.items()}

    @property
    def binding(self) -> list[str]:
        """The names of the constraints that bind, and then of the variables that are on a bound."""
        return [name for limits in (self.constraints, self.bounds) for name, each in limits.items() if each.binds]

    def __repr__(self) -> str:
        lines = [*_table("constraint", self.constraints), *_table("variable", self.bounds)]
        lines.append("A price is the change in the best value for each unit that the limit's number goes up.")
        return "\n".join([*lines, *self.notes, f"Calls of the objective: {self.calls:,}."])


def _table(kind: str, limits: dict[str, Limit]) -> list[str]:
    rows = [(kind, "value", "limit", "slack", "price")]
    for name, each in limits.items():
        slack = "binds" if each.binds else f"{each.slack:.6g}" if each.slack > 0 else f"violated by {-each.slack:.4g}"
        price = "none" if each.price is None else f"{each.price:.5g}"
        rows.append((name, f"{each.value:.8g}", f"{each.relation} {each.limit:.8g}", slack, price))
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [*("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), ""] if limits else []
