"""From a result and its functions to an `Explanation`."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...strategies.objectives import Objectives, Weighted
from ..constraints import Constraint, as_constraints
from ..options import Objective
from ..result import Result
from ..saving.same_problem import ROUNDING
from ..tightness import tightest_first
from .explanation import Explanation
from .limits import Limited
from .prices import Prices, prices_at
from .probing import Probe

#: A call by itself may round otherwise than one in a batch, by this share of a function's typical value.
CANCELLED = 1e-10


def explain(
    objective: Objective,
    result: Result,
    constraints: Constraint | Sequence[Constraint] | None = None,
    *,
    vectorized: bool | None = None,
) -> Explanation:
    """Which constraints and bounds bind at the answer, the slack of the others, and the price of each limit.

    >>> import simplega as sg
    >>> area, fence = lambda x: x[0] * x[1], sg.Constraint(lambda x: 2 * sum(x), upper=30, name="fence")
    >>> result = sg.maximize(area, [sg.Real(0, 20)] * 2, constraints=fence, seed=1)
    >>> round(sg.explain(area, result, constraints=fence).prices["fence"], 3)
    3.75

    Give the functions that the run had. They are called as it called them, unless `vectorized` says otherwise:
    four times for each real variable, and more where they bend sharply or are undefined.
    """
    if not isinstance(result, Result):
        raise TypeError("explain takes the objective, then the result: explain(objective, result, constraints=...).")
    if not result.top:
        raise ValueError("This result has no solution to explain.")
    constraints = as_constraints(constraints)
    probe = Probe(objective, result, constraints, result.vectorized if vectorized is None else vectorized)
    names = probe.judge.limits.names
    own_names = _names_in_the_run(names, result)
    limited = Limited.of(probe, result, own_names)
    obstacle = _obstacle(probe, result, own_names)
    prices, reach, notes = Prices.none(limited, obstacle) if obstacle else prices_at(probe, limited)
    if isinstance(objective, Objectives) and not np.isnan(prices).all():
        notes.append(f"Prices are of the {'weighted sum' if isinstance(objective, Weighted) else 'first objective'}.")
    limits = limited.with_prices(prices, reach)
    by_name = dict(zip(own_names, zip(names, limits)))
    tightest = [by_name[name] for name in tightest_first(result.constraints, result.violations, result.rulers)]
    bounds = [(number.name, limit) for number, limit in zip(probe.numbers, limits[len(names) :])]
    return Explanation(dict(tightest), dict(sorted(bounds, key=lambda pair: not pair[1].binds)), notes, probe.calls)


def _names_in_the_run(names: Sequence[str], result: Result) -> Sequence[str]:
    """The constraints may have been put in another order since, or else given other names."""
    if len(names) != len(result.constraints):
        raise ValueError(
            f"The run had {len(result.constraints)} constrained value(s), and explain was given {len(names)}. "
            "Pass the run's own: explain(objective, result, constraints=...)."
        )
    return names if {*names} == {*result.constraints} else [*result.constraints]


def _obstacle(probe: Probe, result: Result, names: Sequence[str]) -> str | None:
    """Why it is no use to measure slopes."""
    if not any(each.is_fine for each in probe.numbers):
        return "they need slopes, and so a Real on a fine grid. Whole numbers, steps, choices and orders have none"
    then = np.array([probe.answer.score, *(result.constraints[name] for name in names)], dtype=float)
    if not result.feasible or probe.judge.violations(then[1:]).any():
        return "the answer is not feasible"
    if result.noisy:
        return "noise would drown the slopes"
    # Near zero, rounding goes by the numbers that cancelled. Those of the first population stand in for them.
    typical = dict(zip(result.constraints, () if result.rulers is None else result.rulers[-1]))
    sizes = np.nan_to_num([result.history["deviation"][:1].sum(), *(typical.get(name, 1) for name in names)])
    if not np.isclose(probe.here, then, ROUNDING, CANCELLED * sizes).all():
        return "the functions do not give the values that the run had. They are noisy, or not the run's own"
    return None
