"""Checks for operators that students write. Each raises `OperatorFault`, or returns a line saying that all is well.

A function may work on lists or on arrays (`lists=` settles which), and may take `rng` as its last argument.
A right one fails less than once in a thousand tries.
"""

from __future__ import annotations

import itertools
import math
import numbers
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.checks import check_instance
from ..core.crossover import NPoint, Uniform
from ..core.encoding import Integer
from ..core.kernels import Array
from ..core.ordinal_selection import Tournament
from ..core.reals import Real
from ..core.selection import Roulette, Selection
from ..permutations.crossover import OrderOperator
from ..permutations.mutation import OrderMutation
from ..support.names import name_of
from .order_checks import check_order_operator
from .student import Student, is_off

TRIALS, LENGTH = 3000, 8
FITNESS_EXAMPLES = ([1.0, 2.0, 3.0, 4.0], [9.0, 1.0, 5.0, 0.0, 2.0], [0.2, 0.1, 0.05])


def check_selection(function: Callable[..., Any], like: Selection | None = None, lists: bool | None = None) -> str:
    """`function(fitness, n)` must return n indices, with the chances of `like`; by default, the roulette's."""
    __tracebackhide__ = True
    check_instance("like", like)
    like = like or Roulette()
    student = Student(function, lists)
    for fitness in FITNESS_EXAMPLES:
        counts = np.zeros(len(fitness), dtype=int)
        for n in itertools.islice(itertools.cycle((3, 2, 7)), TRIALS):
            counts += np.bincount(_indices(student, student(fitness, n), n, len(fitness)), minlength=len(fitness))
        _compare_picks(student, counts, like.probabilities(fitness), like)
    return f"{name_of(function)} behaves like {like!r} where no fitness is negative. A GA that minimises passes -f."


def _indices(student: Student, picks: Any, n: int, size: int) -> list[int]:
    if not hasattr(picks, "__len__") or not all(isinstance(pick, numbers.Integral) for pick in picks):
        student.fail("must return a list of whole-number indices, not fitness values or individuals.", picks)
    if len(picks) != n:
        student.fail(f"returns {len(picks)} picks when asked for {n}.", picks)
    if not all(0 <= pick < size for pick in picks):
        student.fail(f"returns an index outside 0 to {size - 1}. Is it off by one?", picks)
    return list(picks)


def _compare_picks(student: Student, counts: Array, chances: Array, like: Selection) -> None:
    def fits(candidate: Array) -> bool:
        return not any(is_off(count, counts.sum(), chance) for count, chance in zip(counts, candidate))

    if fits(chances):
        return
    shares = counts / counts.sum()
    worst = int(np.abs(shares - chances).argmax())
    if isinstance(like, Tournament) and not counts[chances.argmin()]:
        hint = "The worst never wins. Draw the entrants with replacement."
    elif len(never := np.flatnonzero((counts == 0) & (chances > 0.01))):
        hint = f"It never picks index {never[0]}."
    elif fits(np.roll(chances, 1)) or fits(np.roll(chances, -1)):
        hint = "It picks the neighbour of the right individual: the index is off by one."
    elif fits(np.full(len(counts), 1 / len(counts))):
        hint = "It ignores fitness."
    else:
        hint = "It favours the less fit." if np.cov(shares, chances)[0, 1] < 0 else f"Index {worst} is furthest off."
    student.fail(
        f"is biased. It picks in the shares {shares.round(3).tolist()}, "
        f"where {like!r} gives {chances.round(3).tolist()}. {hint}"
    )


def check_crossover(
    function: Callable[..., Any], like: NPoint | Uniform | OrderOperator | None = None, lists: bool | None = None
) -> str:
    """`function(mother, father)` must always cross, and return two children as `like` does; by default, one-point."""
    __tracebackhide__ = True
    check_instance("like", like)
    if isinstance(like, OrderOperator):
        return check_order_operator(function, like, lists)
    like = like or NPoint(1)
    student = Student(function, lists)
    length = max(LENGTH, getattr(like, "points", 0) + 3)
    for _ in range(50):
        _children(student, *student.rng.integers(0, 2, (2, length)).tolist())
    # With these parents, a child shows where each of its bits came from.
    children = np.array([_children(student, [0] * length, [1] * length) for _ in range(TRIALS)])
    cuts = children[:, 1:] != children[:, :-1]
    if isinstance(like, Uniform):
        _compare_swaps(student, children, cuts, like.swap_rate)
    else:
        _compare_cuts(student, children, cuts, like.points)
    return f"{name_of(function)} behaves like {like!r} on {'lists' if student.lists else 'arrays'}."


def _children(student: Student, mother: list[int], father: list[int]) -> list[int]:
    """The first child, once both have been found to be made of the parents' bits."""
    pair = student(mother, father)
    if not hasattr(pair, "__len__") or len(pair) != 2:
        student.fail("must return two children.", pair)
    first, second = (student.bits(child, len(mother)) for child in pair)
    for place, (a, b, c, d) in enumerate(zip(mother, father, first, second), start=1):
        if a + b != c + d:
            student.fail(
                f"loses a bit: at position {place} the parents have {a} and {b}, but the children {c} and {d}.", pair
            )
    return first


def _compare_cuts(student: Student, children: Array, cuts: Array, points: int) -> None:
    made = cuts.sum(axis=1)
    places = cuts.shape[1]
    if len(wrong := np.flatnonzero(made != points)):
        too_few = " A cut before the first bit, after the last, or twice at one place changes nothing."
        hint = too_few if made[wrong[0]] < points else ""
        student.fail(
            f"makes {made[wrong[0]]} cut(s) and not {points} in {len(wrong) / TRIALS:.0%} of calls.{hint}",
            children[wrong[0]],
        )
    counts = cuts.sum(axis=0).tolist()
    if 0 in counts:
        place = counts.index(0) + 1
        which = ", the last place" if place == places else ", the first place" if place == 1 else ""
        student.fail(f"never cuts after bit {place}{which}. Cuts must fall after bits 1 to {places}, both included.")
    for place, count in enumerate(counts, start=1):
        if is_off(count, TRIALS, points / places):
            student.fail(
                f"is biased: it cuts after bit {place} in {count / TRIALS:.0%} of calls, not {points / places:.0%}."
            )


def _compare_swaps(student: Student, children: Array, cuts: Array, rate: float) -> None:
    for place, count in enumerate(children.sum(axis=0).tolist(), start=1):
        if is_off(count, TRIALS, rate) and is_off(count, TRIALS, 1 - rate):
            student.fail(f"exchanges position {place} in {count / TRIALS:.0%} of calls, not {rate:.0%}.")
    if any(is_off(count, TRIALS, 2 * rate * (1 - rate)) for count in cuts.sum(axis=0).tolist()):
        student.fail("exchanges neighbouring positions together. Toss a new coin for each.")


def check_mutation(
    function: Callable[..., Any],
    rate: float | None = None,
    lists: bool | None = None,
    like: OrderMutation | None = None,
) -> str:
    """`function(bits, rate)` must return a copy in which each bit is flipped with probability `rate`.

    For a `function(bits)` with its rate built in, say here what that `rate` is.
    For a mutation of orders, say which it is `like`.
    """
    __tracebackhide__ = True
    check_instance("like", like)
    if like:
        return check_order_operator(function, like, lists)
    student = Student(function, lists)
    if student.takes < 2 and rate is None:
        raise TypeError(
            f"{name_of(function)} takes no rate, so say which it uses: check_mutation(function, rate=0.01)."
        )
    for chance in (0.2, 0.02, 0.0, 1.0) if rate is None else (rate,):
        bits = [0, 1] * (LENGTH // 2)
        trials = TRIALS if 0 < chance < 1 else 50
        arguments = [bits, chance][: max(student.needs, 1) if rate is not None else 2]
        flips = np.array([student.bits(student(*arguments), LENGTH) for _ in range(trials)]) != bits
        _compare_flips(student, flips, chance)
    return f"{name_of(function)} flips each bit on its own, at the rate asked for."


def _compare_flips(student: Student, flips: Array, rate: float) -> None:
    trials = len(flips)
    per_bit = flips.sum(axis=0).tolist()
    per_string = Counter(flips.sum(axis=1).tolist())
    changed = trials - per_string[0]
    if is_off(changed, trials, 1 - (1 - rate) ** LENGTH) and not is_off(changed, trials, rate):
        student.fail(
            f"applies the rate per string, not per bit: it changes {changed / trials:.0%} of the strings, "
            f"where {1 - (1 - rate) ** LENGTH:.0%} should change. Draw a new random number for every bit."
        )
    for place, count in enumerate(per_bit):
        if is_off(count, trials, rate):
            if sum(per_bit) and not (sum(per_bit[::2]) and sum(per_bit[1::2])):
                student.fail(f"never turns a {int(sum(per_bit[::2]) > 0)} into a {int(not sum(per_bit[::2]))}.")
            if sum(per_bit) and 0 in per_bit:
                student.fail(f"never flips bit {per_bit.index(0) + 1} of {LENGTH}.")
            halved = not is_off(sum(per_bit), flips.size, rate / 2)
            hint = " Drawing a new random bit leaves it unchanged half of the time; flip it." if halved else ""
            student.fail(f"flips bit {place + 1} with probability {count / trials:.3f}, not {rate}.{hint}")
    for count in range(LENGTH + 1):
        if is_off(
            per_string[count], trials, chance := math.comb(LENGTH, count) * rate**count * (1 - rate) ** (LENGTH - count)
        ):
            student.fail(
                f"does not flip bits independently: {per_string[count] / trials:.0%} "
                f"of calls flip {count}, not {chance:.0%}."
            )


def check_encoding(encode: Callable[..., Any], decode: Callable[..., Any], like: Integer | Real) -> str:
    """`encode(value)` and `decode(bits)` must agree with those of the variable `like`. Bits may be text or a list."""
    __tracebackhide__ = True
    encoder, decoder = Student(encode, lists=True), Student(decode, lists=True)
    step = (like.high - like.low) / like.last if isinstance(like, Real) else 1
    for number in sorted({like.last * part // 300 for part in range(301)} | {min(1, like.last)}):
        right = format(number ^ (number >> 1) if like.gray else number, f"0{like.length}b")
        value = like.decode(right)
        returned = encoder(value)
        if (bits := "".join(map(str, encoder.bits(returned, like.length)))) != right:
            hint = " Round to the nearest code." if isinstance(like, Real) else ""
            if bits == right[::-1]:
                hint = " The most significant bit comes first."
            encoder.fail(f"should give {right}.{hint}", returned)
        decoder.lists = not isinstance(returned, np.ndarray)
        decoded = decoder(right if isinstance(returned, str) else [int(bit) for bit in right])
        if not isinstance(decoded, numbers.Real) or abs(decoded - value) > step / 1000 + 1e-15 * abs(value):
            hint = " All ones must be the upper end, so divide by 2**bits - 1." if isinstance(like, Real) else ""
            decoder.fail(f"should give {value}.{hint}", decoded)
    return f"{name_of(encode)} and {name_of(decode)} agree with {like!r}."
