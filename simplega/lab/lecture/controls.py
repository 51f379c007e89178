"""The lab's controls, and the GA that their settings stand for. Every setting is text, as in a page's address."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from ...core.bits import BitSpace
from ...core.checks import check_name, check_number, check_whole
from ...core.crossover import NPoint, Uniform
from ...core.encoding import GeneSpace
from ...core.mutation import BitFlip
from ...core.ordinal_selection import Rank, Tournament, Truncation
from ...core.penalties import DeathPenalty, FeasibilityRules, Penalty
from ...core.selection import Roulette, StochasticUniversal
from ...core.space import Space
from ...core.variation import Chance
from ...gep import SymbolMutation
from ...gep.karva import Karva
from ...gp import PointMutation, SubtreeCrossover, SubtreeMutation
from ...gp.trees import Trees
from ...permutations.crossover import CycleCrossover, EdgeCrossover, OrderCrossover, PartiallyMapped
from ...permutations.mutation import InsertMutation, InversionMutation, ScrambleMutation, SwapMutation
from ...permutations.space import Permutation
from ...problems.typed import number_or_text
from ...strategies.algorithm import GA

#: A link may come from anyone, so nothing in it can ask for more than these.
LARGEST_POPULATION, LONGEST_TEXT = 500, 500
SELECTIONS = {
    "roulette": Roulette(),
    "universal": StochasticUniversal(),
    "rank": Rank(),
    **{f"tournament-{size}": Tournament(size) for size in (1, 2, 3, 5, 10)},
    "truncation": Truncation(),
}
#: Each is made from the weight.
PENALTIES: dict[str, Callable[[float], Any]] = {
    "feasibility-rules": lambda _: FeasibilityRules(),
    "linear": partial(Penalty, "linear"),
    "quadratic": partial(Penalty, "quadratic"),
    "death": lambda _: DeathPenalty(),
}


class Control(NamedTuple):
    name: str
    label: str
    usual: str
    #: What can be chosen, each with its words; or a number's least, most and step; or neither, for free text.
    options: Mapping[str, str] | None = None
    limits: tuple[float, float, float] | None = None

    def text_in(self, settings: Mapping[str, str]) -> str:
        """An option may be typed in capitals or without."""
        text = settings.get(self.name, self.usual)
        return next((each for each in self.options or () if each.lower() == text.lower()), text)

    def read(self, text: str) -> Any:
        check_whole(f"The letters in {self.label}", len(text), 0, LONGEST_TEXT)
        if self.options:
            check_name(self.label.lower(), text, self.options)
        if not self.limits:
            return text
        low, high, step = self.limits
        (check_whole if isinstance(step, int) else check_number)(self.label, number := number_or_text(text), low, high)
        return number


def choice(name: str, label: str, options: Any, usual: str = "") -> Control:
    return Control(name, label, usual or next(iter(options)), {each: each.replace("-", " ") for each in options})


class Operators(NamedTuple):
    crossovers: Mapping[str, Any]
    #: Each makes the mutation from its rate, which is a chance for each of these.
    mutations: Mapping[str, Any]
    unit: str


def operators_for(space: Space) -> Operators:
    cuts = {name: NPoint(points) for name, points in (("one-point", 1), ("two-point", 2)) if points < space.length}
    if isinstance(space, BitSpace):
        return Operators({**cuts, "uniform": Uniform()}, {"flip": BitFlip}, "bit")
    if isinstance(space, Karva):
        return Operators(cuts, {"redraw": SymbolMutation}, "symbol")
    if isinstance(space, Permutation):
        return Operators(
            {"order": OrderCrossover(), "PMX": PartiallyMapped(), "cycle": CycleCrossover(), "edge": EdgeCrossover()},
            {
                "inversion": InversionMutation,
                "swap": SwapMutation,
                "insert": InsertMutation,
                "scramble": ScrambleMutation,
            },
            "child",
        )
    if isinstance(space, Trees):
        mutations = {
            "subtree": lambda rate: Chance(SubtreeMutation(), rate),
            "point": lambda rate: Chance(PointMutation(), rate),
        }
        return Operators({"subtree": SubtreeCrossover()}, mutations, "child")
    raise ValueError(f"The live lab has no controls for a {type(space).__name__}. Use a Replay.")


def coding_of(space: Space) -> str | None:
    """None where there is nothing to choose."""
    genes = [gene for gene in space.coding.genes if gene.length > 1] if isinstance(space, GeneSpace) else []
    return None if not genes else "Gray" if any(gene.gray for gene in genes) else "binary"


def controls_for(space: Space, is_constrained: bool) -> list[Control]:
    crossovers, mutations, unit = operators_for(space)
    usual_rate = "0.2" if unit == "child" else f"{min(1 / space.length, 0.2):.1g}"
    controls = [
        Control("population", "Population", "16", limits=(2, LARGEST_POPULATION, 1)),
        choice("selection", "Selection", SELECTIONS),
        choice("crossover", "Crossover", [*crossovers, "none"]),
        Control("crossover_rate", "Crossover rate", "0.9", limits=(0, 1, 0.1)),
        *[choice("mutation", "Mutation", mutations)] * (len(mutations) > 1),
        Control("mutation_rate", f"Mutation per {unit}", usual_rate, limits=(0, 1, 0.1 if unit == "child" else 0.01)),
        Control("elitism", "Elitism", "0", limits=(0, LARGEST_POPULATION, 1)),
    ]
    if coding := coding_of(space):
        controls.append(choice("coding", "Coding", ["binary", "Gray"], coding))
    if is_constrained:
        controls += [
            choice("penalty", "Penalty", PENALTIES),
            Control("weight", "Its weight", "10", limits=(0, 1e12, 1.0)),
        ]
    return [*controls, Control("seed", "Seed", "1", limits=(0, 10**15, 1))]


def algorithm_of(values: Mapping[str, Any], space: Space) -> GA:
    crossovers, mutations, _ = operators_for(space)
    crossing: dict[str, Any] = {"crossover": crossovers.get(values["crossover"])}
    if crossing["crossover"]:
        crossing["crossover_rate"] = values["crossover_rate"]
    mutation = mutations[values.get("mutation", next(iter(mutations)))](values["mutation_rate"])
    return GA(
        values["population"],
        SELECTIONS[values["selection"]],
        mutation=mutation,
        elitism=values["elitism"],
        penalty=PENALTIES[values["penalty"]](values["weight"]) if "penalty" in values else None,
        **crossing,
    )
