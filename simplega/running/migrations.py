"""Checkpoints of earlier formats, brought up to the present one."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from ..core.space import Space
from ..support.files import FilePath
from . import saved
from .archive import damaged, read_archive
from .records import HallOfFame
from .released_grid import on_released_grid, with_bits_stated
from .result import Result


def load(path: FilePath) -> Result:
    """The result so far of a run that wrote `checkpoint=path`. Its `algorithm` is a description."""
    document = read_run(path)
    if document.get("top") == []:
        raise ValueError(f"{path} holds no solution yet: every objective value so far was NaN.")
    try:
        space = saved.space_from(document["settings"]["space"])
        saved.restore_best_ever(best_ever := HallOfFame(), document, space)
        result = Result(
            best_ever=best_ever,
            history=saved.history_from(document["history"], document["sign"]),
            population=saved.population_from(document["population"] or document["journal"], space),
            algorithm=document["settings"]["algorithm"],
            noisy=document["settings"]["repair, noisy, cache or keep"][1],
            **{name: document[name] for name in ("evaluations", "stop_reason", "seed", "seconds")},
            **document.get("failed", {}),
        )
        repr(result)
    except saved.MALFORMED as error:
        raise damaged(path) from error
    return result


def read_run(path: FilePath, space: Space | None = None) -> dict[str, Any]:
    """The cache is of use only to a run that is resumed, which gives its `space`."""
    document = read_archive(path)
    try:
        return _from_format_1(document, space) if document["version"] == 1 else document
    except saved.MALFORMED as error:
        raise damaged(path) from error


def space_to_resume(path: FilePath, space: Space) -> Space:
    """The user's space; but on the coarser grid, if that is what the saved run has."""
    if (coarser := saved.space_data(on_released_grid(space))) == saved.space_data(space):
        return space
    settings = read_run(path).get("settings")
    return on_released_grid(space) if isinstance(settings, dict) and settings.get("space") == coarser else space


def _from_format_1(document: dict[str, Any], space: Space | None) -> dict[str, Any]:
    """It kept neither the constraints' values of a population, nor the number of each evaluation."""
    population, journal = (_measurements(document[name]) for name in ("population", "journal"))
    if journal:
        rows = np.arange(len(journal["objective"]))
        journal.update(rows=rows, evaluation=document["evaluations"] - rows[::-1])
    for solution in (*document["top"], *document["front"]):
        violation, *scores = solution.pop("key")
        if isinstance(solution["value"], int):
            scores = [int(document["sign"]) * solution["value"]]
        solution.update(standing=[max(violation, -sys.float_info.max), *scores], standard_error=None)
    cache = None
    keys = saved.keys_from(document["cache"]["genomes"])
    if space and keys:
        cache = _measurements(dict(zip(("objective", "violations"), document["cache"]["values"])))
        cache["identities"] = saved.genomes_data(space.identities(space.from_bytes(keys)))
    document["settings"]["space"] = with_bits_stated(document["settings"]["space"])
    missing = {"fingerprints": [None], "best_ever": None, "thinned": None, "contest": None}
    return document | missing | {"population": population, "journal": journal, "cache": cache}


def _measurements(data: Any) -> Any:
    if not data:
        return None
    count = len(data["objective"])
    return data | {"constraints": np.full(data["violations"].shape, np.nan), "evaluation": np.zeros(count, dtype=int)}
