"""Journals before format 4 knew a run's settings only by one digest of their printed forms."""

from __future__ import annotations

import hashlib
import math
from dataclasses import replace

import numpy as np

from ..chromosomes.chromosome import as_space
from ..problems.problem import Problem
from ..running.constraints import as_constraints
from ..running.judge import Judge, measured_apart
from ..running.saving.identity import identity_of
from ..running.saving.old_formats import on_first_grid
from ..running.setup import Setup
from ..running.stopping import RULES
from ..support.names import stable_repr
from .journal import genome_of
from .records import Record


def as_in_format_1(problem: Problem) -> Problem:
    """With the grid and the tolerances that its kept runs had."""
    constraints = [replace(each, tolerance=each.stated()[-1]) for each in as_constraints(problem.constraints)]
    return replace(problem, space=on_first_grid(as_space(problem.space)), constraints=constraints)


def old_digest(setup: Setup, space: object, algorithm: str, optimum: float | None, tolerance: float) -> str:
    now = identity_of(setup)
    settings = {
        "space": space,
        "algorithm": algorithm,
        **{name: now[name] for name in ("direction", "kind of objective", "set of constraints")},
        "repair, noisy, cache or keep": [now[name] for name in ("repair", "noisy", "cache", "keep")],
    }
    rules = [*map(setup.options.get, RULES), setup.options.get("initial", [])]
    functions = [
        f"Output(name={call!r})" if isinstance(call, str) else stable_repr(call) for call, *_ in setup.caller.functions
    ]
    text = f"[{stable_repr(settings)}, {stable_repr(rules)}, [{', '.join(functions)}], {optimum!r}, {tolerance!r}]"
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def could_be_a_run_of(record: Record, setup: Setup) -> bool:
    """Format 1, the default and the searches printed otherwise, so their digests cannot be made again.

    The run itself still shows its stop rule, its direction and which side of the limits was allowed.
    """
    rules = setup.options.keys() & set(RULES)
    most = setup.options.get("max_evaluations", math.inf)
    is_within = record.evaluations == most if record.stop_reason == "max_evaluations" else record.evaluations <= most
    has_its_rule = record.stop_reason in (*rules, "exhausted", "target") or rules <= {"target"}
    means_best = (
        () if record.generations is None or setup.constraints else record.generations[1] - record.generations[2]
    )
    gains = () if setup.noisy else np.append(np.diff(record.curve[1]), means_best)
    has_its_direction = not (setup.goal.sign * np.array(gains) < -1e-9 * abs(record.value)).any()
    is_unchecked = setup.is_default or setup.parts[0].improvers or not record.fingerprints
    return bool(is_unchecked) and is_within and has_its_rule and has_its_direction and _keeps_the_limits(record, setup)


def _keeps_the_limits(record: Record, setup: Setup) -> bool:
    if not record.fingerprints or not record.feasible:
        return True
    if not record.constraints or not setup.constraints:
        return not record.constraints and not setup.constraints
    judge = Judge(setup.caller, setup.constraints)
    return not measured_apart(setup.caller, judge, genome_of(record, setup.space)).violations.any() or setup.noisy
