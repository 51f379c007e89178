"""Calling an objective whose one call also gives the values of constraints."""

from __future__ import annotations

from typing import Any

from ..core.kernels import Array
from . import returns
from .evaluation import Caller, all_at_once, one_by_one
from .outputs import OBJECTIVE, Output, has_names, output, output_streams


class SimulatorCaller(Caller):
    """With several objective functions, the first is the one that gives them."""

    def _streams(self, genomes: Array) -> list[Any]:
        _, *rest = self.functions
        named = iter(self._outputs(genomes))
        others = iter(
            Caller(self.space, [each for each in rest if not isinstance(each.call, Output)])._streams(genomes)
        )
        return [next(named), *(next(named if isinstance(each.call, Output) else others) for each in rest)]

    def _outputs(self, genomes: Array) -> list[Any]:
        simulator = self.functions[0]
        named = [each for each in self.functions if isinstance(each.call, Output)]
        names = [OBJECTIVE, *(each.call.name for each in named if isinstance(each.call, Output))]
        if not simulator.vectorized:
            return output_streams(one_by_one(simulator.call, self.space, genomes), names)
        returned = all_at_once(simulator.call, self.space, self.space.decode_all(genomes))
        if isinstance(returned, list | tuple) and not has_names(returned):
            return output_streams(returns.checked_batch(returned, simulator, len(genomes)), names)
        return [
            returns.checked_batch(output(returned, name), function, len(genomes))
            for name, function in zip(names, [simulator, *named])
        ]
