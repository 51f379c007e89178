"""Reading a checkpoint of any format. Each earlier one has a migration to the next."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any

import numpy as np

from ...chromosomes.chromosome import Chromosome
from ...core.kernels import stacked
from ...core.reals import Real
from ...core.space import Space
from ...support.files import FilePath
from ..records import HallOfFame
from ..result import Result
from . import data
from .archive import damaged, read_archive

#: What a `Real` had by default in the first release. Its runs go on with that grid.
FIRST_REAL_BITS = 32


def load(path: FilePath) -> Result:
    """The result so far of a run that wrote `checkpoint=path`. Its `algorithm` is a description."""
    document = read_run(path)
    if document.get("top") == []:
        raise ValueError(f"{path} holds no solution yet: nothing with a defined value has been evaluated.")
    try:
        space = data.space_from(document["settings"]["space"])
        data.restore_best_ever(best_ever := HallOfFame(), document, space)
        result = Result(
            best_ever=best_ever,
            history=data.history_from(document["history"], document["sign"]),
            population=data.population_from(document["population"] or document["journal"], space),
            noisy=document["settings"]["noisy"],
            **{name: document[name] for name in ("algorithm", "evaluations", "stop_reason", "seed", "seconds")},
            **document["failed"],
            unseeded=tuple(document.get("unseeded", ())),
            vectorized=document.get("vectorized", False),
            rulers=document.get("rulers"),
        )
        repr(result)
    except data.MALFORMED as error:
        raise damaged(path) from error
    return result


def read_run(path: FilePath, space: Space | None = None) -> dict[str, Any]:
    """The cache is of use only to a run that is resumed, which gives its `space`."""
    document = read_archive(path)
    try:
        version = document["version"]
        document = _from_format_1(document, space) if version < 2 else document
        document = _from_format_2(document) if version < 3 else document
        return document | {"settings": dict(document["settings"])}
    except data.MALFORMED as error:
        raise damaged(path) from error


def space_to_resume(path: FilePath, space: Space) -> Space:
    """The user's space; but on the first release's grid, if the saved run began there."""
    document, coarser = read_run(path), on_first_grid(space)
    is_its_grid = document.get("is_old") and document["settings"].get("space") == data.space_data(coarser)
    return coarser if is_its_grid else space


def on_first_grid(space: Space) -> Any:
    if isinstance(space, Chromosome):
        parts = [on_first_grid(part) for part in space.parts]
        return Chromosome(dict(zip(space.names, parts)) or parts)
    is_default = isinstance(space, Real) and (space.bits, space.precision, space.step) == (None, None, None)
    return replace(space, bits=FIRST_REAL_BITS) if is_default else space  # type: ignore[type-var]


def _from_format_2(document: dict[str, Any]) -> dict[str, Any]:
    """It knew its algorithm only by a text, which cannot be checked. Its journal held answers that cost nothing too."""
    settings, generation = document["settings"], document["generation"]
    settings |= zip(("repair", "noisy", "cache", "keep"), settings.pop("repair, noisy, cache or keep"))
    if "default_tolerances" in document:
        settings["choice of tolerances"] = document["default_tolerances"]
    counts = document["history"]["evaluations"]
    spent = counts[generation] if generation >= 0 else 0
    journal = _paid_after(spent, [document["journal"], (document["contest"] or {}).get("answers")])
    return {
        "failed": {"failures": 0, "first_failure": ""},
        **document,
        "algorithm": settings.pop("algorithm"),
        "is_old": True,
        "journal": journal,
        "spent": document["evaluations"] - len(journal["evaluation"] if journal else ()),
        "last_paid": int(counts.searchsorted(spent)),
        "samples": None,
        "best_ever": {"thinned": document["thinned"], **(document["best_ever"] or document)},
    }


def _paid_after(spent: float, journals: list[Any]) -> dict[str, Any] | None:
    if not (journals := [each for each in journals if each]):
        return None
    columns = {name: stacked([each[name] for each in journals], np.nan) for name in data.MEASUREMENTS}
    numbers, rows = np.unique(columns["evaluation"], return_index=True)
    keys, rows = [key for each in journals for key in data.keys_from(each["genomes"])], rows[numbers > spent]
    taken = {name: column[rows] if column.size else column for name, column in columns.items()}
    return {"genomes": data.genomes_data([keys[row] for row in rows]), **taken} if len(rows) else None


def _from_format_1(document: dict[str, Any], space: Space | None) -> dict[str, Any]:
    """It kept neither the constraints' values of a population, nor the number of each evaluation."""
    population, journal = (_measurements(document[name]) for name in ("population", "journal"))
    if journal:
        journal["evaluation"] = document["evaluations"] - np.arange(len(journal["objective"]))[::-1]
    for solution in (*document["top"], *document["front"]):
        violation, *scores = solution.pop("key")
        if isinstance(solution["value"], int):
            scores = [int(document["sign"]) * solution["value"]]
        solution.update(standing=[max(violation, -sys.float_info.max), *scores], standard_error=None)
    cache = None
    if space and (keys := data.keys_from(document["cache"]["genomes"])):
        cache = _measurements(dict(zip(("objective", "violations"), document["cache"]["values"])))
        cache["identities"] = data.genomes_data(space.identities(space.from_bytes(keys)))
    _state_the_bits(document["settings"]["space"])
    # All the parts of an island shared one dictionary.
    memories = document["memory"].get("islands", [document["memory"]])
    learned = [{**memory, "memory": memory, "trial": None} for memory in memories]
    missing = {"fingerprints": [None], **dict.fromkeys(("best_ever", "thinned", "contest", "tolerances"))}
    return document | missing | {"population": population, "journal": journal, "cache": cache, "learned": learned}


def _measurements(saved: Any) -> Any:
    if not saved:
        return None
    count = len(saved["objective"])
    return saved | {"constraints": np.full(saved["violations"].shape, np.nan), "evaluation": np.ones(count, dtype=int)}


def _state_the_bits(description: dict[str, Any]) -> None:
    for part in description.get("parts", ()):
        if part["kind"] == "Real" and part["bits"] is None and part["precision"] is None:
            part["bits"] = FIRST_REAL_BITS
