"""What all the plots share."""

from __future__ import annotations

import base64
import io
import os
import warnings
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.artist import Artist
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


def as_svg_url(figure: Figure) -> str:
    """The same with its text left as text, so that the browser finds a font for any script."""
    from matplotlib import rc_context

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(
            image := io.BytesIO(), format="svg", metadata={"Date": None}, bbox_inches="tight", pad_inches=0.2
        )
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def find_fonts(artist: Artist) -> None:
    """Let text in a script that matplotlib's own font lacks fall back on an installed font that has it."""
    from matplotlib.text import Text

    for text in artist.findobj(Text):
        others = filter(None, map(_font_with, sorted({each for each in text.get_text() if not each.isascii()})))
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *others])))


@lru_cache(maxsize=4096)
def _font_with(character: str) -> str | None:
    from matplotlib import font_manager

    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda font: (font.name != "DejaVu Sans", "Sans" not in font.name)
    )
    usable = (font for font in fonts if "Last Resort" not in font.name and os.path.exists(font.fname))
    return next(
        (font.name for font in usable if font_manager.get_font(font.fname).get_char_index(ord(character))), None
    )
