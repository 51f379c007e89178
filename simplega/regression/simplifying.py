"""Rewriting a formula with fewer nodes and the same values.

It is first read as a sum of products, in which like terms and like factors merge, and then written out again.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import reduce

from ..programs.nodes import Node, fold
from ..programs.primitives import ADD, DIVIDE, MULTIPLY, NEGATE, POWER, SUBTRACT, Primitive
from .calculus import COS, EXP, LN, SIN, SQRT, TANH, Interval, Nodes, output_range, product_of

#: Factors with their exponents. The empty product is 1.
Product = tuple[tuple[Nodes, float], ...]
#: Products with their coefficients.
Sum = dict[Product, float]


def simplified(nodes: Nodes, box: Mapping[str, Interval], expand: bool = False) -> Nodes:
    """The result has the same values wherever the variables are within `box`. `expand` multiplies brackets out."""

    def combine(node: Node, arguments: list[Sum]) -> Sum:
        if not isinstance(node, Primitive):
            return _atom((node,)) if isinstance(node, str) else _scaled({(): 1.0}, node)
        first = arguments[0]
        last = arguments[-1]
        if all(argument.keys() <= {()} for argument in arguments):
            return _scaled({(): 1.0}, float(node.function(*(argument.get((), 0.0) for argument in arguments))))
        if node in (ADD, SUBTRACT, NEGATE):
            return _added({} if node is NEGATE else first, last if node is ADD else _scaled(last, -1))
        if node in (MULTIPLY, DIVIDE):
            last = last if node is MULTIPLY else _raised(last, -1.0, box)
            return _multiplied_out(first, last) if expand and len(first) * len(last) <= 16 else _multiplied(first, last)
        if node in (POWER, SQRT):
            return _raised(first, 0.5 if node is SQRT else last.get((), 0.0), box)
        return _applied(node, first)

    try:
        return _written(fold(nodes, combine))
    except (ArithmeticError, ValueError):  # A constant overflowed when it was moved.
        return nodes


def _atom(nodes: Nodes) -> Sum:
    return {((nodes, 1.0),): 1.0}


def _scaled(terms: Sum, factor: float) -> Sum:
    return {product: coefficient * factor for product, coefficient in terms.items()} if factor else {}


def _added(first: Sum, second: Sum) -> Sum:
    total = dict(first)
    for product, coefficient in second.items():
        total[product] = total.get(product, 0.0) + coefficient
    return {product: coefficient for product, coefficient in total.items() if coefficient}


def _as_term(terms: Sum) -> tuple[float, Product]:
    """A longer sum becomes one factor, scaled so that one of its terms needs no coefficient."""
    if len(terms) == 1:
        return next((coefficient, product) for product, coefficient in terms.items())
    sizes = [abs(coefficient) for product, coefficient in terms.items() if product]
    scale = 1.0 if 1.0 in sizes else sizes[0]
    return scale, ((_written({product: coefficient / scale for product, coefficient in terms.items()}), 1.0),)


def _multiplied(first: Sum, second: Sum) -> Sum:
    for one, other in ((first, second), (second, first)):
        if one.keys() <= {()}:
            return _scaled(other, one.get((), 0.0))
    (a, left), (b, right) = _as_term(first), _as_term(second)
    exponents = dict(left)
    for factor, exponent in right:
        exponents[factor] = exponents.get(factor, 0.0) + exponent
    kept = [pair for pair in exponents.items() if pair[1]]
    return {tuple(sorted(kept, key=lambda pair: (len(pair[0]), str(pair[0][-1])))): a * b}


def _multiplied_out(first: Sum, second: Sum) -> Sum:
    return reduce(_added, (_multiplied(dict([a]), dict([b])) for a in first.items() for b in second.items()), {})


def _raised(terms: Sum, power: float, box: Mapping[str, Interval]) -> Sum:
    if power in (0, 1):
        return terms if power else {(): 1.0}
    if not terms:
        raise ZeroDivisionError
    coefficient, product = _as_term(terms)
    # (a b)**p is a**p b**p for a whole p, and otherwise only if a and b are not negative.
    if power % 1 and (coefficient < 0 or any((output_range(factor, box) or (-1,))[0] < 0 for factor, _ in product)):
        coefficient, product = abs(coefficient), ((_written({product: math.copysign(1, coefficient)}), 1.0),)
    return {tuple((factor, exponent * power) for factor, exponent in product): math.pow(coefficient, power)}


def _applied(function: Primitive, argument: Sum) -> Sum:
    if function is EXP and 0 < abs(argument.get((), 0.0)) < 50:
        rest = {product: coefficient for product, coefficient in argument.items() if product}
        return _scaled(_atom((EXP, *_written(rest))), math.exp(argument[()]))
    if function is LN and (term := _as_term(argument))[0] > 0 and term[0] != 1:
        return _added(_atom((LN, *_written({term[1]: 1.0}))), {(): math.log(term[0])})
    if function in (SIN, COS, TANH) and max(argument.values()) < 0:
        return _scaled(_atom((function, *_written(_scaled(argument, -1)))), 1 if function is COS else -1)
    return _atom((function, *_written(argument)))


def _written(terms: Sum) -> Nodes:
    # Positive terms come first and the constant last, as a person would write them.
    order = sorted(terms.items(), key=lambda term: (not term[0], term[1] < 0))
    if len(order) > 1 and order[0][1] == -1 and order[-1][1] > 0:
        order.insert(0, order.pop())
    if not order:
        return (0.0,)
    nodes = _written_term(order[0][1], order[0][0])
    for product, coefficient in order[1:]:
        nodes = (ADD if coefficient > 0 else SUBTRACT, *nodes, *_written_term(abs(coefficient), product))
    return nodes


def _written_term(coefficient: float, product: Product) -> Nodes:
    by_size: dict[float, tuple[list[Nodes], list[Nodes]]] = {}
    for factor, exponent in product:
        by_size.setdefault(abs(exponent), ([], []))[exponent < 0].append(factor)
    above, below = by_size.pop(1.0, ([], []))
    for size, (up, down) in by_size.items():  # Factors with the same exponent share it.
        base = _ratio(up, down) if up else _ratio(down, [])
        (above if up else below).append((SQRT, *base) if size == 0.5 else (POWER, *base, size))
    if abs(coefficient) != 1 or not above:
        return _ratio([(float(coefficient),), *above], below)
    return (NEGATE, *_ratio(above, below)) if coefficient < 0 else _ratio(above, below)


def _ratio(above: list[Nodes], below: list[Nodes]) -> Nodes:
    return (DIVIDE, *product_of(above), *product_of(below)) if below else product_of(above)
