"""When a run with no stop rule ends."""

from __future__ import annotations

import math

import numpy as np

from ...core.encoding import GeneSpace
from ...core.space import Space
from ..algorithm import Parts
from ..differential import coarse_genes
from ..local.search import LocalSearch

#: A run waits this many generations for progress for each position of a chromosome, within these bounds.
PATIENCE_PER_POSITION, LEAST_PATIENCE, MOST_PATIENCE = 4, 30, 500
#: It waits this many times as long for a target or a feasible solution, and ends after this many times its patience.
UNMET_PATIENCE, LONGEST_RUN = 10, 20
#: With a local search, it waits this many evaluations for each variable, and for one more.
EVALUATIONS_PER_VARIABLE = 1000
#: A whole number or a choice counts as this many variables, since each of its values needs a search of its own.
COARSE_WEIGHT = 10
#: A smaller share of the value than this is no gain: last digits would keep a finished run going.
LEAST_GAIN = 1e-10


def default_stop(space: Space, parts: Parts, has_target: bool) -> dict[str, float]:
    """The most `generations`; and the `stall` in generations or the `patience` in evaluations, or both."""
    times = UNMET_PATIENCE if has_target else 1
    patience = times * min(max(PATIENCE_PER_POSITION * space.length, LEAST_PATIENCE), MOST_PATIENCE)
    # A steady-state step makes only a few children, so it takes many to match one generation.
    stall = patience * math.ceil(parts.size / parts.child_count)
    if isinstance(space, GeneSpace) and any(isinstance(each, LocalSearch) for each in parts.improvers):
        variables = 1 + int(np.where(coarse_genes(space.coding), COARSE_WEIGHT, 1).sum())
        return {"generations": LONGEST_RUN * stall, "patience": times * EVALUATIONS_PER_VARIABLE * variables}
    # An improver's generations are of uneven cost, so its patience is in evaluations too.
    evaluations = patience * parts.size if parts.improvers and not parts.penalty else math.inf
    return {"generations": LONGEST_RUN * stall, "stall": stall, "patience": evaluations}
