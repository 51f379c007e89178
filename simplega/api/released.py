"""How the first release described its algorithms. Its checkpoints and journals hold these words."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ..core.islands import Islands
from .archive import stable_repr
from .setup import Setup

DIFFERENTIAL = "variation=Differential(good_share=0.2, learning_rate=0.1)"
EPSILON = "penalty=EpsilonLevels(generations=380, share=0.65, power=5.0), "
PROJECTION, RESTART = "Projection(every=20, steps=6)", "Restart(tolerance=1e-05, patience=100)"


def earlier_defaults(setup: Setup) -> Iterator[str]:
    """The algorithms that a call which names none may once have run."""
    islands = setup.algorithm if isinstance(setup.algorithm, Islands) else None
    for settings in _default_settings() if setup.is_default else ():
        text = f"GA(population_size={max(100, setup.supplied)}, {settings})"
        yield stable_repr(islands).replace(stable_repr(islands.algorithm), text) if islands else text


def _default_settings() -> Iterator[str]:
    for equalities, restart in itertools.product((False, True), repeat=2):
        improvers = ", ".join(name for name, used in ((PROJECTION, equalities), (RESTART, restart)) if used)
        penalty = EPSILON if equalities else ""
        yield f"selection=Everyone(), {DIFFERENTIAL}, replacement=OneToOne(), {penalty}improver=[{improvers}]"
