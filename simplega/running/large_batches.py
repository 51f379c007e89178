"""A large batch of whole numbers, as a vectorised function gets it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..core.kernels import Array

#: This many floats stay in the processor's cache.
CACHED = 2**15


class LargeBatch(np.ndarray):
    """An ordinary array, but that `batch @ floats` converts a few rows at a time, and not a whole copy first."""

    def __matmul__(self, other: Any) -> Any:
        plain = np.asarray(self)
        if (
            plain.ndim != 2
            or type(other) is not np.ndarray
            or other.dtype.kind != "f"
            or other.ndim > 2
            or not plain.size
        ):
            return plain @ other
        rows = 4 * (CACHED // plain.shape[1] // 4 + 1)  # BLAS takes four at a time.
        return np.concatenate(
            [plain[first : first + rows].astype(float) @ other for first in range(0, len(plain), rows)]
        )

    def __array_wrap__(self, array: Array, context: Any = None, return_scalar: bool = False) -> Any:
        """Whatever is calculated from it is a plain array."""
        return array[()] if return_scalar else np.asarray(array)


def as_given(batch: Any) -> Any:
    is_large = type(batch) is np.ndarray and batch.size > 8 * CACHED and batch.dtype.kind == "i"
    return batch.view(LargeBatch) if is_large else batch
