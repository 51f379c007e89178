"""What all the plots share."""

from __future__ import annotations

from typing import Any

#: Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#666666",
)
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]


def axes_or_new(axes: Any, size: tuple[float, float] = (6.4, 4.2)) -> Any:
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, layout="constrained")[1]


def literal(text: Any) -> str:
    """A user's text, kept from being read as mathematics or as a label to hide."""
    escaped = str(text).replace("$", r"\$")
    return " " + escaped if escaped.startswith("_") else escaped


def whole_ticks(axis: Any) -> None:
    axis.get_major_locator().set_params(integer=True)
