"""Labels for points, which keep out of each other's way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text

from ..core.kernels import Array
from .style import GREY

#: In points: the room that a dot takes around its centre, and the distances at which a label is tried.
DOT, DISTANCES = 4, np.arange(5, 120, 7)
#: The directions in which it is tried, from the upper right on.
ANGLES = np.radians(np.arange(45, 405, 22.5))


class Labels(Artist):
    """Draws nothing, but moves the labels just before they are drawn: only then is the size of the axes known."""

    def __init__(self, labels: Sequence[str], places: Array, axes: Axes) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.places, self.host = places, axes
        pointer = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0, "shrinkB": DOT}
        style: dict[str, Any] = {"size": "small", "ha": "center", "va": "center", "in_layout": False}
        style["bbox"] = {"boxstyle": "square,pad=0.05", "facecolor": "white", "alpha": 0.7, "linewidth": 0}
        self.texts = [
            axes.annotate(label, place, (DOT, DOT), textcoords="offset points", arrowprops=pointer, **style)
            for label, place in zip(labels, places)
        ]

    def draw(self, renderer: Any) -> None:
        """Each takes the nearest spot within the axes that covers no point and no earlier label, if there is one."""
        point = renderer.points_to_pixels(1.0)
        dots, frame = self.host.transData.transform(self.places) / point, self.host.bbox.get_points() / point
        centres, halves = dots, np.full(dots.shape, float(DOT))
        directions = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
        for text, dot in zip(self.texts, dots):
            text.set_visible(True)
            half = Text.get_window_extent(text, renderer).size / point / 2 + 0.5
            # A label's own edge, and not its centre, keeps the distance.
            edges = half * directions / np.abs(directions).max(axis=1, keepdims=True)
            spots = dot + (DISTANCES[:, None, None] * directions + edges).reshape(-1, 2)
            is_free = ~(np.abs(spots[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
            is_free &= ((spots - half > frame[0]) & (spots + half < frame[1])).all(axis=1)
            text.set_visible(bool(is_free.any()))
            if is_free.any():
                spot = spots[chosen := is_free.argmax()]
                if text.arrow_patch:  # A very short one would pass for a minus sign.
                    text.arrow_patch.set_visible(bool(chosen >= len(ANGLES)))
                text.set_position(tuple(spot - dot))
                centres, halves = np.vstack([centres, spot]), np.vstack([halves, half])
