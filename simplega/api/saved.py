"""The parts of a run as plain data, and back. `load` opens a saved run without the user's code."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..binary.chromosome import Chromosome
from ..binary.space import Bits
from ..binary.variables import Choice, Integer, Real
from ..core.arrays import Array
from ..core.history import COLUMNS, History
from ..core.population import Population
from ..core.records import Solution
from ..core.space import Space
from ..programs.primitives import BUILT_IN, Primitive
from .archive import Path, damaged, read_archive, stable_repr
from .result import Result

#: What a document with the right checksums but the wrong contents raises.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)
SOLUTION_FIELDS = ("value", "generation", "evaluation", "key")


def load(path: Path) -> Result:
    """The result so far of a run that wrote `checkpoint=path`. Its `algorithm` is a description."""
    document = read_archive(path)
    try:
        space = space_from(document["settings"]["space"])
        population = document["population"] or document["journal"]
        result = Result.of(
            solutions_from(document["top"], space),
            front=solutions_from(document["front"], space),
            history=history_from(document["history"], document["sign"]),
            population=population_from(population, space),
            algorithm=document["settings"]["algorithm"],
            **{name: document[name] for name in ("evaluations", "stop_reason", "seed", "seconds")},
        )
        repr(result)
    except MALFORMED as error:
        if document.get("top") == []:
            raise ValueError(f"{path} holds no solution yet: every objective value so far was NaN.") from None
        raise damaged(path) from error
    return result


def space_data(space: Space) -> Any:
    """What JSON cannot hold is kept as text, which is enough to tell two spaces apart and to print them."""

    def stand_in(thing: Any) -> Any:
        if isinstance(thing, Primitive):
            own = {"name": thing.name, "takes": thing.takes, "returns": thing.returns}
            return thing.name if BUILT_IN.get(thing.name) is thing else own
        if isinstance(thing, np.generic | np.ndarray):
            return thing.tolist()
        return thing.__name__ if isinstance(thing, type) else stable_repr(thing)

    return json.loads(json.dumps(space.describe(), default=stand_in, skipkeys=True))


def space_from(data: Mapping[str, Any]) -> Any:
    settings = dict(data)
    kind = settings.pop("kind")
    if kind == "Chromosome":
        parts = [space_from(part) for part in settings["parts"]]
        return Chromosome(parts[0] if settings["single"] else dict(zip(settings["names"], parts)) or parts)
    if kind not in ("Trees", "Karva"):
        return {"Bits": Bits, "Integer": Integer, "Real": Real, "Choice": Choice}[kind](**settings)
    from ..gep.karva import Karva
    from ..gp.trees import Trees

    settings["functions"] = [_primitive_from(function) for function in settings["functions"]]
    settings["constants"] = None if settings["constants"] is None else [0.0]  # Nothing will be drawn.
    if kind == "Karva":
        return Karva(link=_primitive_from(settings.pop("link")), **settings)
    types = {name: _type_from(each) for name, each in settings["types"].items()}
    settings.update(types=types, returns=_type_from(settings["returns"]), protected=False)
    return Trees(**settings)


def _type_from(name: Any) -> Any:
    return {"float": float, "bool": bool}.get(name, name)


def _primitive_from(data: Any) -> Primitive:
    if isinstance(data, str):
        return BUILT_IN[data]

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
    joined, edges = data["bytes"].tobytes(), [0, *data["lengths"].cumsum().tolist()]
    return [joined[start:stop] for start, stop in zip(edges, edges[1:])]


def population_data(population: Population | None) -> dict[str, Any] | None:
    if population is None:
        return None
    genomes = genomes_data(population.space.to_bytes(population.genomes))
    return {"genomes": genomes, "objective": population.objective, "violations": population.violations}


def population_from(data: Mapping[str, Any], space: Space) -> Population:
    population = Population(space, space.from_bytes(keys_from(data["genomes"])), data["objective"], data["violations"])
    if not len(population) == len(population.objective) == len(population.violation):
        raise ValueError("The arrays of a population differ in length.")
    return population


def solutions_data(solutions: Sequence[Solution]) -> list[dict[str, Any]]:
    return [
        {
            "genome": solution.space.to_bytes(solution.genomes)[0].hex(),
            "constraints": [[name, value, solution.violations[name]] for name, value in solution.constraints.items()],
            **{name: getattr(solution, name) for name in SOLUTION_FIELDS},
        }
        for solution in solutions
    ]


def solutions_from(data: Sequence[Mapping[str, Any]], space: Space) -> list[Solution]:
    return [
        Solution(
            space,
            space.from_bytes([bytes.fromhex(each["genome"])]),
            constraints={name: value for name, value, _ in each["constraints"]},
            violations={name: violation for name, _, violation in each["constraints"]},
            value=tuple(each["value"]) if isinstance(each["value"], list) else each["value"],
            generation=each["generation"],
            evaluation=each["evaluation"],
            key=tuple(each["key"]),
        )
        for each in data
    ]


def history_from(data: Mapping[str, Array], sign: float) -> History:
    return History(sign, np.column_stack([data[name] for name in COLUMNS]))
