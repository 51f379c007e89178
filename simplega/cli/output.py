"""Printing notes and JSON, and writing figures."""

from __future__ import annotations

import json
import math
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.checks import check_name
from ..core.kernels import Array
from ..support.files import FilePath, writable, written_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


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


#: How each kind of output begins. A file that begins otherwise is somebody's work, and is not replaced unasked.
BEGINNINGS = {
    "figure": rb"\x89PNG|\xff\xd8|%PDF|<\?xml",
    "history": rb"generation,evaluations,",
    "trace": rb".{0,80}(Generation \d+: selection|No generation was bred)|.{0,400}\.simplega-trace ",
    "replay": rb"(?i)<!doctype html>.{0,400}<title>simplega replay",
    "animation": rb"GIF8",
    "table of runs": rb"problem,configuration,seed,",
    "set of tables": rb"\*\*Summary\*\*|\\noindent\\textbf\{Summary",
    "report": rb"<!doctype html>.{0,400}<title>simplega study",
    "model": rb"(?!)",
    "checkpoint": rb"",  # The run has its own rule for these.
}


def checked_outputs(
    outputs: Iterable[tuple[str, FilePath | None]], inputs: Sequence[FilePath | None], overwrite: bool
) -> list[Path | None]:
    """Before the run: where each output, given with its kind, will go. None may replace an input or another's file."""
    taken = {os.path.realpath(path) for path in inputs if path}
    places: list[Path | None] = []
    for kind, path in outputs:
        places.append(place := writable(path) if path else None)
        if not path or not place:
            continue
        if kind == "figure":
            check_name("ending for a figure", Path(path).suffix.lower(), [".png", ".svg", ".pdf", ".jpg"])
        if str(place) in taken:
            raise ValueError(f"{path} is named twice, so writing it would destroy something. Choose another name.")
        if not overwrite and not _is_replaceable(place, kind):
            what = "already exists" if kind == "model" else f"already exists, and is not an earlier {kind}"
            raise FileExistsError(f"{path} {what}. Choose another name, or add --overwrite.")
        taken.add(str(place))
    return places


def _is_replaceable(place: Path, kind: str) -> bool:
    if not place.is_file():
        return True
    with open(place, "rb") as file:
        beginning = file.read(1000)
    return not beginning or bool(re.match(BEGINNINGS[kind], beginning, re.DOTALL))


def save_figure(figure: Figure, place: Path, name: FilePath) -> None:
    """The ending of the `name` that the user gave decides the format."""
    with written_atomically(place) as file:
        figure.savefig(file, format=Path(name).suffix.lower().lstrip("."))


def new_figure(panels: int) -> tuple[Figure, Array]:
    """A figure and its row of axes. It needs no screen."""
    from matplotlib.figure import Figure

    figure = Figure((5.6 * panels, 4.2), dpi=110, layout="constrained")
    return figure, figure.subplots(1, panels, squeeze=False)[0]
