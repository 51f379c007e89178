"""The parts of a run as plain data, and back."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...chromosomes.chromosome import Chromosome
from ...core.best import BestEver, Solution
from ...core.encoding import Variable
from ...core.kernels import Array
from ...core.population import Population
from ...core.space import Space
from ...gep.karva import Karva
from ...gp.trees import Trees
from ...permutations.space import Permutation
from ...programs.actions import Action, action
from ...programs.primitives import BUILT_IN, Primitive
from ...support.names import stable_repr
from ..history import COLUMNS, FITNESS_COLUMNS, SIZE_COLUMNS, History, table_of
from ..records import HallOfFame, SpacedHallOfFame, front_of
from ..result import Mean

#: What a document with the right checksums but the wrong contents raises.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)
SOLUTION_FIELDS = ("value", "generation", "evaluation", "standing")
MEASUREMENTS = ("objective", "violations", "constraints", "evaluation")


def space_data(space: Space) -> Any:
    """What JSON cannot hold is kept as text, which is enough to tell two spaces apart and to print them."""

    def stand_in(thing: Any) -> Any:
        if isinstance(thing, Action):
            return {"name": thing.name, "branches": thing.arity}
        if isinstance(thing, Primitive):
            own = {"name": thing.name, "takes": thing.takes, "returns": thing.returns}
            return thing.name if BUILT_IN.get(thing.name) is thing else own
        if isinstance(thing, np.generic | np.ndarray):
            return thing.tolist()
        return thing.__name__ if isinstance(thing, type) else stable_repr(thing)

    description = space.describe()
    if isinstance(space, Variable):
        description = {"kind": "Chromosome", "single": True, "names": [], "parts": [description]}
    return json.loads(json.dumps(description, default=stand_in, skipkeys=True))


def space_from(data: Mapping[str, Any]) -> Any:
    settings = dict(data)
    kind = settings.pop("kind")
    if kind == "Chromosome":
        parts = [space_from(part) for part in settings["parts"]]
        return parts[0] if settings["single"] else Chromosome(dict(zip(settings["names"], parts)) or parts)
    if kind == "Permutation":
        return Permutation(**settings)
    if kind not in ("Trees", "Karva"):
        return {each.__name__: each for each in reversed(_kinds_of(Space))}[kind](**settings)
    settings["functions"] = [_primitive_from(function) for function in settings["functions"]]
    settings["constants"] = None if settings["constants"] is None else [0.0]  # Nothing will be drawn.
    if kind == "Karva":
        return Karva(link=_primitive_from(settings.pop("link")), **settings)
    types = {name: _type_from(each) for name, each in settings["types"].items()}
    settings.update(types=types, returns=_type_from(settings["returns"]), protected=False)
    return Trees(**settings)


def _kinds_of(base: type) -> list[type]:
    """The library's spaces, then any of the user's own that have been imported."""
    children: list[type] = base.__subclasses__()
    return [kind for child in children for kind in (child, *_kinds_of(child))]


def _type_from(name: Any) -> Any:
    return {"float": float, "bool": bool}.get(name, name)


def _primitive_from(data: Any) -> Primitive:
    if isinstance(data, str):
        return BUILT_IN[data]
    if "branches" in data:
        return action(**data)

    def absent(*_: Array) -> Array:
        raise LookupError(
            f"{data['name']} is your own primitive, and a file holds no code. Parse str(program) in your space."
        )

    return Primitive(
        data["name"], absent, takes=[_type_from(each) for each in data["takes"]], returns=_type_from(data["returns"])
    )


def genomes_data(keys: Sequence[bytes]) -> dict[str, Array]:
    return {
        "bytes": np.frombuffer(b"".join(keys), dtype=np.uint8),
        "lengths": np.array([*map(len, keys)], dtype=np.int64),
    }


def keys_from(data: Mapping[str, Array]) -> list[bytes]:
    joined = data["bytes"].tobytes()
    edges = [0, *data["lengths"].cumsum().tolist()]
    return [joined[start:stop] for start, stop in zip(edges, edges[1:])]


def population_data(population: Population | None) -> dict[str, Any] | None:
    if population is None:
        return None
    genomes = genomes_data(population.space.to_bytes(population.genomes))
    return {"genomes": genomes, **{name: getattr(population, name) for name in MEASUREMENTS}}


def population_from(data: Mapping[str, Any], space: Space) -> Population:
    population = Population(space, space.from_bytes(keys_from(data["genomes"])), *(data[name] for name in MEASUREMENTS))
    if not len(population) == len(population.objective) == len(population.violation) == len(population.evaluation):
        raise ValueError("The arrays of a population differ in length.")
    return population


def solutions_data(solutions: Sequence[Solution]) -> list[dict[str, Any]]:
    return [
        {
            "genome": solution.space.to_bytes(solution.genomes)[0].hex(),
            "constraints": [[name, value, solution.violations[name]] for name, value in solution.constraints.items()],
            "standard_error": solution.standard_error if isinstance(solution, Mean) else None,
            **{name: getattr(solution, name) for name in SOLUTION_FIELDS},
        }
        for solution in solutions
    ]


def solutions_from(data: Sequence[Mapping[str, Any]], space: Space) -> list[Solution]:
    return [
        Mean(
            space,
            space.from_bytes([bytes.fromhex(each["genome"])]),
            constraints={name: value for name, value, _ in each["constraints"]},
            violations={name: violation for name, _, violation in each["constraints"]},
            **{name: _list_as_tuple(each[name]) for name in (*SOLUTION_FIELDS, "standard_error")},
        )
        for each in data
    ]


def best_ever_data(best_ever: BestEver) -> dict[str, Any]:
    reserves = best_ever.held[best_ever.keep :] if isinstance(best_ever, SpacedHallOfFame) else []
    lists = {"top": best_ever.top, "reserves": reserves, "front": front_of(best_ever)}
    return {name: solutions_data(solutions) for name, solutions in lists.items()}


def restore_best_ever(best_ever: BestEver, data: Mapping[str, Any], space: Space) -> None:
    top = solutions_from(data["top"], space)
    best_ever.best = top[0] if top else None
    if isinstance(best_ever, SpacedHallOfFame):
        top += solutions_from(data.get("reserves", ()), space)
    if isinstance(best_ever, HallOfFame):
        best_ever.restore(top, solutions_from(data["front"], space))
        best_ever.thinned = data.get("thinned")


def _list_as_tuple(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def history_from(data: Mapping[str, Array], sign: float, columns: Sequence[str] = ()) -> History:
    """With these `columns`, or else with those that were saved. Earlier releases saved no sizes and no fitness."""
    columns = columns or [*COLUMNS, *(name for name in SIZE_COLUMNS + FITNESS_COLUMNS if name in data)]
    return History(sign, table_of(data, columns), columns)
