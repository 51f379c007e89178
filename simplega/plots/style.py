"""What all the plots share."""

from __future__ import annotations

import base64
import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

#: Okabe and Ito's colours, which stay distinct for colour-blind readers.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#666666"]
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = COLOURS


def axes_or_new(axes: Axes | None, size: tuple[float, float] = (6.4, 4.2)) -> Axes:
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def literal(text: object) -> str:
    """A user's text, kept from being read as mathematics or as a label to hide."""
    escaped = str(text).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def whole_ticks(axis: Axis) -> None:
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(nbins="auto", steps=[1, 2, 2.5, 5, 10], integer=True))


def as_data_url(figure: Figure, dpi: int) -> str:
    """A PNG image that can stand inside a page."""
    figure.savefig(image := io.BytesIO(), format="png", dpi=dpi)
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
