"""TSPLIB's files, with its own rules for distances (Reinelt 1991)."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..core.checks import check_name, check_whole
from ..core.kernels import Array
from ..support.files import FilePath, read_text
from .orders import MAX_CITIES, Salesman, salesman, straight_lines
from .reading import Line, numbers_in, numeric_lines

#: TSPLIB's own figures, on which its optima depend.
PI, EARTH_RADIUS = 3.141592, 6378.388


def _rounded(distances: Array) -> Array:
    return np.floor(distances + 0.5)


def _degrees(cities: Array) -> Array:
    """38.24 stands for 38 degrees and 24 minutes."""
    return np.trunc(cities) + (cities - np.trunc(cities)) * 5 / 3


def _on_the_globe(cities: Array) -> Array:
    latitude, longitude = PI * _degrees(cities).T / 180
    across = np.cos(longitude[:, None] - longitude)
    cosine = (
        (1 + across) * np.cos(latitude[:, None] - latitude) - (1 - across) * np.cos(latitude[:, None] + latitude)
    ) / 2
    return np.floor(EARTH_RADIUS * np.arccos(np.clip(cosine, -1, 1)) + 1)


def _gaps(cities: Array) -> Array:
    return np.abs(cities[:, None] - cities)


RULES: dict[str, Callable[[Array], Array]] = {
    **dict.fromkeys(("EUC_2D", "EUC_3D"), lambda cities: _rounded(straight_lines(cities))),
    **dict.fromkeys(("MAN_2D", "MAN_3D"), lambda cities: _rounded(_gaps(cities).sum(axis=2))),
    **dict.fromkeys(("MAX_2D", "MAX_3D"), lambda cities: _rounded(_gaps(cities).max(axis=2))),
    "CEIL_2D": lambda cities: np.ceil(straight_lines(cities)),
    "ATT": lambda cities: np.ceil(np.sqrt((_gaps(cities) ** 2).sum(axis=2) / 10)),
    "GEO": _on_the_globe,
}
#: Which entries a layout lists, row by row. One half by columns is the other half by rows.
LAYOUTS: dict[str, Callable[[Array, Array], Array]] = {
    "FULL_MATRIX": lambda row, column: row + column >= 0,
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), np.less),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), np.greater),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), np.less_equal),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), np.greater_equal),
}


def read_tsplib(path: FilePath, optimum: float | None = None) -> Salesman:
    """A TSP or ATSP file. The file's city 1 is item 0. A file does not hold its `optimum`."""
    header, sections = _parts(path)
    check_name(f"TYPE in {path}:", header.get("TYPE", "TSP").upper().split()[0], ["TSP", "ATSP"])
    if not header.get("DIMENSION", "").isdecimal() or "EDGE_WEIGHT_TYPE" not in header:
        raise ValueError(f"{path} needs lines such as DIMENSION: 52 and EDGE_WEIGHT_TYPE: EUC_2D. Is it from TSPLIB?")
    check_whole(f"The DIMENSION of {path}", size := int(header["DIMENSION"]), 2, MAX_CITIES)
    check_name(f"EDGE_WEIGHT_TYPE in {path}:", rule := header["EDGE_WEIGHT_TYPE"].upper(), [*RULES, "EXPLICIT"])
    if "FIXED_EDGES" in sections:
        raise ValueError(
            f"{path} fixes some edges, which is not supported. Delete its FIXED_EDGES_SECTION to leave them free."
        )
    if (needed := "EDGE_WEIGHT" if rule == "EXPLICIT" else "NODE_COORD") not in sections:
        raise ValueError(f"{path} has no {needed}_SECTION, which {rule} needs.")
    listed = sections.get("NODE_COORD") or sections.get("DISPLAY_DATA")
    cities = _cities(numeric_lines(listed, path), size, 3 if rule.endswith("3D") else 2, path) if listed else None
    if rule == "EXPLICIT" or cities is None:
        distances = _matrix(
            numeric_lines(sections[needed], path), size, header.get("EDGE_WEIGHT_FORMAT", "").upper(), path
        )
    else:
        distances = RULES[rule](cities)
        cities = _degrees(cities)[:, ::-1] if rule == "GEO" else cities
    np.fill_diagonal(distances, 0)
    return salesman(cities, distances, header.get("NAME") or Path(path).stem, optimum)


def _parts(path: FilePath) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The header's entries, and each section's lines, after blank ones so that they keep their numbers."""
    header: dict[str, str] = {}
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        text = line.replace('"', "").strip(" \t;,")
        if text.upper() == "EOF":
            break
        if match := re.fullmatch(r"(?i)(\w+)_SECTION[\s:]*(.*)", text):
            lines = sections[match[1].upper()] = [""] * (number - 1) + [match[2]]
        elif match := re.fullmatch(r"([A-Za-z_]+)[\s;,]*[:=\s;,][\s;,]*(.*)", text):
            header[match[1].upper()] = match[2]
            lines.append("")
        else:
            lines.append(text.partition("#")[0])
    return header, sections


def _cities(lines: list[Line], size: int, dimensions: int, path: FilePath) -> Array:
    for line in lines:
        if len(line.values) != 1 + dimensions:
            raise ValueError(
                f"{path}, line {line.number}: write a city's number and then its {dimensions} coordinates."
            )
    table = np.array(sorted(line.values for line in lines))
    if len(table) != size or (np.diff(table[:, 0]) != 1).any():
        raise ValueError(
            f"{path} has DIMENSION {size}, so it must list cities 1 to {size}, each once; it lists {len(table)}."
        )
    return table[:, 1:]


def _matrix(lines: list[Line], size: int, layout: str, path: FilePath) -> Array:
    check_name(f"EDGE_WEIGHT_FORMAT in {path}:", layout, LAYOUTS)
    is_listed = LAYOUTS[layout](np.arange(size)[:, None], np.arange(size))
    values = numbers_in(lines)
    if len(values) != is_listed.sum():
        raise ValueError(
            f"{path} has {len(values)} distances, where {layout} for {size} cities needs {is_listed.sum()}."
        )
    matrix = np.zeros((size, size))
    matrix[is_listed] = values
    return np.where(is_listed, matrix, matrix.T)
