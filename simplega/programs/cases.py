"""Fitness cases: inputs with the outputs wanted, and the ways of scoring a program on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.checks import check_name, check_number, check_probability
from ..core.kernels import Array
from ..core.space import Space
from ..support.functions import KnownFunction, digest
from .fast.evaluation import evaluate, functions_of
from .fast.graph import Graph, graph_of
from .fast.memo import Memo
from .program import Program, checked_names
from .space import Programs, ProgramSpace

#: From outputs and targets, the sum over the last axis of what each case contributes.
Total = Callable[[Array, Array], Array]


def _absolute(outputs: Array, targets: Array) -> Array:
    errors = outputs - targets
    return np.add.reduce(np.abs(errors, out=errors), axis=-1)


def _squared(outputs: Array, targets: Array) -> Array:
    errors = outputs - targets
    return np.vecdot(errors, errors)


class Cases:
    """`X` has a row for each case and a column for each variable; `y` has the outputs wanted.

    Each method makes an objective, which can also be called on a single program.

    >>> cases = Cases([[4, 10], [5, 7], [6, 3], [7, 9]], [116, 74, 45, 130], names=["x", "y"])
    >>> cases.hits()(Program.parse("x*x + y*y", ["x", "y"]))
    4
    """

    def __init__(self, X: Any, y: Any, names: Sequence[str] | None = None) -> None:
        if names is None and all(isinstance(label, str) for label in getattr(X, "columns", [0])):
            names = list(X.columns)
        self.X, self.y = checked_table(X, y)
        self.X.flags.writeable = self.y.flags.writeable = False
        self._memo = Memo()
        #: Left out, the columns are taken in the order of the space's variables.
        self.names = None if names is None else checked_names(list(names))
        if self.names is not None and len(self.names) != self.X.shape[1]:
            raise ValueError(f"X has {self.X.shape[1]} columns, and there are {len(self.names)} names.")

    def __len__(self) -> int:
        return len(self.y)

    def error(self, kind: str = "absolute") -> Measure:
        """The sum of "absolute" or "squared" errors, to minimise. This is Koza's raw fitness in regression."""
        check_name("kind of error", kind, ["absolute", "squared"])
        return Measure(self, f"{kind} error", "minimize", 0, np.inf, _absolute if kind == "absolute" else _squared)

    def hits(self, tolerance: float = 1e-9) -> Measure:
        """The number of cases answered to within `tolerance`, to maximise. This is raw fitness in logic."""
        check_number("tolerance", tolerance, 0)

        def total(outputs: Array, targets: Array) -> Array:
            return np.add.reduce(np.abs(outputs - targets) <= tolerance, axis=-1, dtype=float)

        return Measure(self, "hits", "maximize", len(self), 0, total, whole=True, details=(tolerance,))

    def all_hit(self, tolerance: float = 1e-9) -> Callable[[Program], bool]:
        """For `target=`: stop once the best program hits every case."""
        hits = self.hits(tolerance)
        return lambda program: hits(program) == len(self)

    def standardized_fitness(self, raw: Measure | None = None) -> Measure:
        """How far a raw fitness, by default the absolute error, is from perfect: 0 is best."""
        raw = raw or self.error()
        return raw.then(f"standardized {raw.name}", "minimize", lambda value: np.abs(value - raw.ideal))

    def adjusted_fitness(self, raw: Measure | None = None) -> Measure:
        """1 / (1 + standardized fitness), to maximise. It lies in [0, 1], and so suits the roulette."""
        return self.standardized_fitness(raw).then("adjusted fitness", "maximize", lambda value: 1 / (1 + value))

    def r_square(self, floor: float = 0.0) -> Measure:
        """1 - SSE / SST, to maximise; never below `floor`, which may be minus infinity."""
        spread = float(_squared(self.y, self.y.mean()))
        if spread == 0:
            raise ValueError("R-square is undefined when all targets are equal. Use error() instead.")
        return self.error("squared").then("R-square", "maximize", lambda error: np.maximum(1 - error / spread, floor))

    def selection_range(self, limit: float = 100, relative: bool = False, precision: float = 0.0) -> Measure:
        """Ferreira's equations 3.1a, 3.1b and 3.3: each case scores max(0, `limit` - error), to maximise.

        A `relative` error is in percent, and an error of at most `precision` counts as none.
        A mathematical error in any case scores 0 for the whole program.
        """
        check_number("The selection range", limit, 1e-300)
        check_number("precision", precision, 0)
        if relative and not self.y.all():
            raise ValueError(
                f"The target of case {np.argmin(self.y != 0) + 1} is 0, so its relative error is undefined. "
                "Use relative=False, or leave that case out."
            )

        def total(outputs: Array, targets: Array) -> Array:
            errors = np.abs((outputs - targets) * (100 / targets) if relative else outputs - targets)
            scores = np.where(errors <= precision, limit, np.maximum(limit - errors, 0.0))
            return np.add.reduce(scores + 0.0 * outputs, axis=-1)  # Zero times infinity is NaN: non-viable.

        # Fractions can add up to a hair under the product, and a perfect program must still be seen as one.
        ideal = limit * len(self)
        return Measure(
            self,
            "selection range",
            "maximize",
            ideal,
            0,
            total,
            lambda s: np.where(s > ideal * (1 - 1e-14), ideal, s),
            details=(relative, precision),
        )

    def boolean_threshold(self, share: float = 0.5, fallback: float = 1) -> Measure:
        """Ferreira's equation 3.2: the cases right, if that is at least `share` of them; else `fallback`."""
        check_probability("share", share)
        check_number("fallback", fallback)

        def total(outputs: Array, targets: Array) -> Array:
            return np.add.reduce(((outputs > 0) == (targets > 0)) + 0.0 * outputs, axis=-1)

        bar = share * len(self)
        return Measure(
            self,
            "cases right",
            "maximize",
            len(self),
            0,
            total,
            lambda right: np.where(right >= bar, right, fallback),
            details=(share, fallback),
        )

    def column_order(self, names: Sequence[str]) -> list[int]:
        if self.names is None:
            if len(names) != self.X.shape[1]:
                raise ValueError(f"X has {self.X.shape[1]} columns for the variables {list(names)}. Give Cases names=.")
            return list(range(len(names)))
        for name in names:
            check_name("column of the cases", name, self.names)
        return [self.names.index(name) for name in names]

    def totals(self, graph: Graph, names: Sequence[str], total: Total, strict: bool) -> Array:
        """Each program's sum over the cases."""
        order = self.column_order(names)
        is_logic = all(primitive.bitwise for primitive in graph.primitives) and np.isin(graph.constants, (0, 1)).all()
        if is_logic and self._words is not None:
            return self._logic_totals(graph, self._words[order], self._words[-2:], total)
        columns = self.X.T if order == list(range(self.X.shape[1])) else self.X.T[order]
        memo = self._memo if len(graph.roots) > 1 else None
        same, blocks = evaluate(graph, functions_of(graph, strict), columns, memo, (graph.primitives, order, strict))
        totals = np.zeros(len(same))
        for rows, slots, outputs in blocks:
            totals[slots] += total(outputs, self.y[rows])
        return totals[same]

    @cached_property
    def _words(self) -> Array | None:
        """If all is 0 or 1: the columns of X, then "y is 0" and "y is 1", with 64 cases to a word."""
        table = np.vstack([self.X.T, 1 - self.y, self.y])
        if not np.isin(table, (0, 1)).all():
            return None
        padded = np.pad(table.astype(np.uint8), [(0, 0), (0, -len(self) % 64)])
        return np.packbits(np.ascontiguousarray(padded), axis=1).view(np.uint64)

    def _logic_totals(self, graph: Graph, columns: Array, targets: Array, total: Total) -> Array:
        """There are four pairs of output and target, so counting each is enough for any measure."""
        words = np.where(graph.constants > 0, ~np.uint64(0), np.uint64(0))
        functions: Any = [primitive.bitwise for primitive in graph.primitives]
        same, blocks = evaluate(replace(graph, constants=words), functions, columns)
        ones = np.zeros((len(same), 2))
        for rows, slots, outputs in blocks:
            ones[slots] += np.bitwise_count(outputs[..., None, :] & targets[:, rows]).sum(axis=-1)
        counts = np.hstack([np.bitwise_count(targets).sum(axis=1) - ones, ones])[same]
        worth = total(np.array([[0.0], [0], [1], [1]]), np.array([[0.0], [1], [0], [1]]))
        return np.where(counts > 0, counts * worth, 0).sum(axis=1)


@dataclass(frozen=True, repr=False)
class Measure(KnownFunction):
    """An objective made by `Cases`. A run with no other target stops when it reaches `ideal`."""

    cases: Cases
    name: str
    direction: str
    ideal: float
    #: The value of a program whose output is undefined.
    nonviable: float
    total: Total
    finish: Callable[[Array], Array] = np.asarray
    whole: bool = False
    #: The settings that its name leaves out.
    details: tuple[float | str, ...] = ()
    takes_population = True

    def __repr__(self) -> str:
        return f"<{self.name} on {len(self.cases)} cases>"

    @property
    def fingerprint(self) -> str:
        cases = self.cases
        return digest(self.name, self.nonviable, *self.details, cases.X, cases.y, *(cases.names or ()))

    def perfect_value(self, direction: str) -> float:
        if direction != self.direction:
            raise ValueError(f"{self!r} is meant for {self.direction}, not {direction}.")
        return self.ideal

    def __call__(self, programs: Program | Programs) -> Any:
        graph = programs.graph if isinstance(programs, Programs) else graph_of([programs])
        with np.errstate(all="ignore"):
            totals = self.cases.totals(graph, programs.names, self.total, programs.strict)
            values = np.where(np.isnan(totals), self.nonviable, self.finish(totals))
        values = values.astype(int) if self.whole else values
        return values if isinstance(programs, Programs) else values.item()

    def then(self, name: str, direction: str, change: Callable[[Any], Any]) -> Measure:
        """A measure that is a function of this one."""
        ideal, nonviable = float(change(self.ideal)), float(change(self.nonviable))
        return Measure(
            self.cases,
            name,
            direction,
            ideal,
            nonviable,
            self.total,
            lambda total: change(self.finish(total)),
            details=(self.fingerprint,),
        )

    def check(self, space: Space) -> None:
        if not isinstance(space, ProgramSpace):
            raise TypeError(f"{self!r} scores programs, so the space must be Trees or Karva.")
        self.cases.column_order(space.names)


def checked_table(X: Any, y: Any) -> tuple[Array, Array]:
    """Copies of X and y as finite floats, X with its columns contiguous."""
    try:
        inputs = np.array(X, dtype=float, order="F")
        targets = np.array(y, dtype=float)
    except (TypeError, ValueError) as error:
        culprits = [name for name in getattr(X, "columns", ()) if X[name].dtype.kind not in "biuf" or X[name].hasnans]
        cause = f"leave out or convert the columns {culprits}" if culprits else error
        raise ValueError(f"X and y must hold numbers only, in rows of equal length: {cause}.") from None
    inputs = inputs[:, None] if inputs.ndim == 1 else inputs
    targets = targets[:, 0] if targets.shape[1:] == (1,) else targets
    if inputs.ndim != 2 or targets.shape != inputs.shape[:1] or not inputs.size:
        raise ValueError(f"X needs one row for each number in y; their shapes are {np.shape(X)} and {np.shape(y)}.")
    usable = np.isfinite(inputs).all(axis=1) & np.isfinite(targets)
    if not usable.all():
        raise ValueError(f"Row {usable.argmin() + 1} has a missing or infinite value. Fill it in, or leave it out.")
    return inputs, targets
