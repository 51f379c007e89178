"""Journals before format 4 knew a run's settings only by one digest of their printed forms."""

from __future__ import annotations

import hashlib
from dataclasses import replace

from ..chromosomes.chromosome import as_space
from ..problems.problem import Problem
from ..running.constraints import as_constraints
from ..running.saving.identity import identity_of
from ..running.saving.old_formats import on_first_grid
from ..running.setup import Setup
from ..running.stopping import RULES
from ..support.names import stable_repr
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
    """The digest of an earlier default, or of format 1, cannot be made again. Its stop rule can still be checked."""
    rules = setup.options.keys() & set(RULES)
    most = setup.options.get("max_evaluations", float("inf"))
    is_within = record.evaluations == most if record.stop_reason == "max_evaluations" else record.evaluations <= most
    has_its_rule = record.stop_reason in (*rules, "exhausted", "target") or rules <= {"target"}
    return (setup.is_default or not record.fingerprints) and is_within and has_its_rule
