"""What `tell` is given, as a list of results and a list of solutions in the same order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from ..chromosomes.chromosome import Chromosome
from ..core.encoding import Variable
from ..core.space import Space
from .calling.returns import has_names


def as_results(results: Any, solutions: Any) -> list[Any]:
    """Results may come as columns by name, as in a DataFrame."""
    if has_names(results) and all(np.ndim(results[name]) for name in results.keys()):  # noqa: SIM118
        columns = [as_results(results[name], solutions) for name in results]
        return [dict(zip(results, row)) for row in zip(*columns, strict=True)]
    if isinstance(results, Mapping | Set | str) or not isinstance(results, Iterable):
        raise TypeError(
            f"tell takes a list of results, one for each solution and in their order; not {results!r:.80}. "
            "For another order, say which: tell(results, solutions)."
        )
    return list(_in_order(results, solutions).to_numpy() if _has_index(results) else results)


def _has_index(table: Any) -> bool:
    return hasattr(table, "loc")


def _in_order(results: Any, solutions: Any) -> Any:
    """A pandas object may have been sorted or grouped. Its labels must say which result is whose."""
    labels = list(solutions.index) if _has_index(solutions) else list(range(len(results)))
    if list(results.index) == labels:
        return results
    if _has_index(solutions) and results.index.is_unique and sorted(results.index) == sorted(labels):
        return results.loc[labels]
    raise ValueError(
        "The results have an index of their own, which is not that of the solutions. Give both from one table, "
        "as in tell(table['cost'], table[names]); or, if they are in order as they stand, results.to_numpy()."
    )


def named_solutions(results: list[Any], space: Space) -> dict[int, dict[str, Any]]:
    """By its place, the solution of each result that has a value for every variable."""
    if not (isinstance(space, Chromosome) and space.named):
        return {}
    return {
        place: {name: result[name] for name in space.names}
        for place, result in enumerate(results)
        if has_names(result) and all(name in result for name in space.names)
    }


def as_solutions(solutions: Any, space: Space) -> list[Any]:
    """A table has a column for each variable. Columns that name none are ignored."""
    if isinstance(space, Chromosome) and space.named and hasattr(solutions, "keys") and np.ndim(solutions) != 1:
        if missing := [name for name in space.names if name not in solutions]:
            raise ValueError(f"The solutions have no column {missing[0]!r}. Give one for each variable.")
        columns = [as_results(solutions[name], solutions) for name in space.names]
        return [dict(zip(space.names, row)) for row in zip(*columns, strict=True)]
    if isinstance(solutions, Mapping | Set):
        raise TypeError(f"Solutions come as a list, in the order of their results; not {solutions!r:.80}.")
    if hasattr(solutions, "columns"):
        rows = solutions.itertuples(index=False)
        return [row[0] if isinstance(space, Variable) and len(row) == 1 else list(row) for row in rows]
    return list(solutions)
