"""Karva notation: chromosomes as text, in Ferreira's letters."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import check_whole
from ..core.kernels import Array
from ..programs.primitives import Primitive, find

LETTERS = {
    "+": "+", "-": "-", "*": "*", "/": "/", "L": "ln", "E": "exp", "K": "log10", "~": "exp10", "S": "sin",
    "C": "cos", "Q": "sqrt", "A": "AND", "O": "OR", "N": "NOT", "X": "XOR", "D": "NAND", "R": "NOR", "I": "IF",
}  # fmt: skip
#: Each gene has an array of ten constants, so that one digit picks one.
ARRAY_LENGTH = 10


def function_of(given: str | Primitive) -> Primitive:
    return find(LETTERS.get(given, given) if isinstance(given, str) else given)


def letters_for(functions: Sequence[Primitive], names: Sequence[str]) -> str:
    """One character for each function and variable: Ferreira's, its own name, or else the next one free."""
    usual = {find(name): letter for letter, name in LETTERS.items()}
    wishes = [usual.get(function, function.name) for function in functions] + list(names)
    spare = (letter for letter in string.ascii_letters + "".join(map(chr, range(0x100, 0x200))) if letter not in wishes)
    check_whole("The number of functions and variables", len(wishes), 1, 250)
    letters = ""
    for wish in wishes:
        letters += wish if len(wish) == 1 and wish not in letters + "?{}" and not wish.isspace() else next(spare)
    return letters


class Notation(NamedTuple):
    """What it takes to read and write the chromosomes of one `Karva`."""

    letters: str
    genes: int
    #: The head and the tail; any digits follow.
    coding_length: int
    #: For each position of a chromosome, the lowest code allowed there.
    lowest: Array
    constants: bool


def written(space: Notation, symbols: Array, arrays: Array) -> str:
    """Genes are separated by spaces, and each is followed by its array in braces if it has one."""
    genes = []
    for gene, array in zip(symbols.tolist(), arrays.tolist()):
        letters = [space.letters[code] if at < space.coding_length else str(code) for at, code in enumerate(gene)]
        genes.append("".join(letters) + ("{" + ",".join(map(repr, array)) + "}" if array else ""))
    return " ".join(genes)


def read(space: Notation, text: str, constants: Any = None) -> Array:
    letters = "".join(re.sub(r"\{[^{}]*\}", "", text).split())
    gene_length = len(space.lowest) // space.genes
    if len(letters) != len(space.lowest):
        raise ValueError(
            f"A chromosome here is {space.genes} gene(s) of {gene_length} symbols; this has {len(letters)}."
        )
    codes = []
    for at, letter in enumerate(letters):
        gene, position = divmod(at, gene_length)
        alphabet = space.letters if position < space.coding_length else string.digits
        if letter not in (allowed := alphabet[space.lowest[at] :]):
            raise ValueError(f"Position {position} of gene {gene} holds {letter!r}; it must be one of {allowed!r}.")
        codes.append(alphabet.index(letter))
    if constants is None:
        constants = [array.replace(",", " ").split() for array in re.findall(r"\{([^{}]*)\}", text)]
    return np.concatenate([codes, _array_bits(space, constants)])


def _array_bits(space: Notation, constants: Any) -> Array:
    try:
        arrays = np.array(constants, dtype=float).reshape(space.genes * ARRAY_LENGTH if space.constants else 0)
    except ValueError:
        arrays = np.array([np.nan])
    if not np.isfinite(arrays).all():
        wanted = (
            f"{ARRAY_LENGTH} numbers for each gene, in braces or as constants=" if space.constants else "no constants"
        )
        raise ValueError(f"A chromosome here takes {wanted}.")
    return arrays.view(np.int64)
