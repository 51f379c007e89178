"""`regress` as a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from .core.kernels import Array
from .regression.regress import regress
from .support.optional import optional_module

base, validation = optional_module("sklearn.base"), optional_module("sklearn.utils.validation")


class SymbolicRegressor(base.RegressorMixin, base.BaseEstimator):  # type: ignore[name-defined]
    """After `fit`, `program_` is the formula, in a DataFrame's own column names, and `front_` has the others.
    `notes_` says what was left out, and if the rows support no formula.

    scikit-learn expects the same `random_state` to give the same model, so the default limit is a count
    of formulas and not a time. It is about five seconds' worth. Giving `max_seconds` alone lifts it.
    """

    def __init__(
        self,
        max_evaluations: int | None = None,
        max_seconds: float | None = None,
        max_size: int = 60,
        random_state: Any = None,
        keep: Collection[str] = (),
    ) -> None:
        self.max_evaluations = max_evaluations
        self.max_seconds = max_seconds
        self.max_size = max_size
        self.random_state = random_state
        self.keep = keep

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> SymbolicRegressor:
        X, y = validation.validate_data(self, X, y, y_numeric=True, ensure_min_samples=2)
        result = regress(
            X, y, names=getattr(self, "feature_names_in_", None), weights=sample_weight, keep=self.keep,
            max_size=self.max_size, max_seconds=self.max_seconds,
            max_evaluations=1000 if self.max_evaluations is None and self.max_seconds is None else self.max_evaluations,
            seed=int(validation.check_random_state(self.random_state).randint(2**31)), progress=False,
        )  # fmt: skip
        self.program_, self.front_, self.notes_ = result.x, result.front, result.notes
        return self

    def predict(self, X: Any) -> Array:
        validation.check_is_fitted(self)
        return self.program_.predict(validation.validate_data(self, X, reset=False))
