"""Printing JSON, and writing figures."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..core.checks import check_name
from ..core.files import check_writable


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(_plain(document), allow_nan=False))


def _plain(value: Any) -> Any:
    """Strict JSON has no NaN or infinity, so they become null."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def check_outputs(paths: Sequence[str | None], inputs: Sequence[str | None], figure: str | None) -> None:
    """Before the run: each file can be written, and none would replace an input or another output."""
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in filter(None, [*paths, figure]):
        check_writable(path)
        if os.path.realpath(path) in taken:
            raise ValueError(f"{path} is named twice, so writing it would destroy something. Choose another name.")
        taken.add(os.path.realpath(path))
    if figure:
        check_name("ending for a figure", Path(figure).suffix.lower(), [".png", ".svg", ".pdf", ".jpg"])


def new_figure(panels: int) -> tuple[Any, Any]:
    """A figure and its row of axes. It needs no screen."""
    from matplotlib.figure import Figure

    figure = Figure((5.6 * panels, 4.2), dpi=110, layout="constrained")
    return figure, figure.subplots(1, panels, squeeze=False)[0]
