"""The checks of crossover, mutation and encoding on bit strings."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.bits import Bits
from ...core.checks import check_instance, check_probability
from ...core.crossover import NPoint, Uniform
from ...core.encoding import Integer
from ...core.kernels import Array
from ...core.reals import Real
from ...permutations.crossover import OrderOperator
from ...permutations.mutation import OrderMutation
from ...strategies.own.styles import Style
from ...support.names import name_of
from .orders import check_order_operator
from .student import OperatorStudent, Student, binomial, is_off

TRIALS, LENGTH = 3000, 8
#: A second length shows up a function that has the first written into it.
LONGER_BY = 2
#: A mutation's style shows sooner on longer strings.
TRIAL_LENGTH = 64
#: The books' own rates are among these: De Jong's 0.001, and Goldberg's 0.6 for crossover.
MUTATION_RATES, CROSSOVER_RATES = (0.2, 0.02, 0.001, 0.0, 1.0), (0.6, 0.0)
#: A low rate is tried until this many flips are expected, within a limit of calls.
EXPECTED_FLIPS, MOST_TRIALS = 60, 100_000


def check_crossover(
    function: Callable[..., Any], like: NPoint | Uniform | OrderOperator | None = None, lists: bool | None = None
) -> str:
    """`function(mother, father)` must cross as `like` does; by default, at one point. It may take a `rate`."""
    __tracebackhide__ = True
    check_instance("like", like)
    if isinstance(like, OrderOperator):
        return check_order_operator(function, like, lists)
    like = like or NPoint(1)
    length = max(LENGTH, getattr(like, "points", 0) + 3)
    student = OperatorStudent(function, 2, Bits(length), lists)
    for _ in range(50):
        _first_child(student, *student.rng.integers(0, 2, (2, length)).tolist())
    for size in (length, length + LONGER_BY):
        # With these parents, a child shows where each of its bits came from.
        children = np.array([_first_child(student, [0] * size, [1] * size) for _ in range(TRIALS)])
        cuts = children[:, 1:] != children[:, :-1]
        if isinstance(like, Uniform):
            _compare_swaps(student, children, cuts, like.swap_rate)
        else:
            _compare_cuts(student, children, cuts, like.points)
    for rate in CROSSOVER_RATES if student.takes_rate else ():
        _compare_crossings(student, length, rate, like)
    return f"{name_of(function)} behaves like {like!r} on {student.style.form}."


def _first_child(student: OperatorStudent, mother: list[int], father: list[int], rate: float = 1.0) -> list[int]:
    """Once the children have been found to be made of the parents' bits."""
    returned = student.children([mother, father], rate)
    children = [student.bits(child, len(mother)) for child in returned]
    for place, (a, b, *own) in enumerate(zip(mother, father, *children), start=1):
        if sum(own) != a + b if len(own) == 2 else own[0] not in (a, b):
            hint = " Slices of an array share its memory, so copy before you swap." * (student.style.form == "arrays")
            have = " and ".join(map(str, own))
            student.fail(
                f"loses a bit: at position {place} the parents have {a} and {b}, but the children {have}.{hint}",
                tuple(returned),
            )
    return children[0]


def _compare_crossings(student: OperatorStudent, length: int, rate: float, like: NPoint | Uniform) -> None:
    crossed = sum(0 < sum(_first_child(student, [0] * length, [1] * length, rate)) < length for _ in range(TRIALS))
    unseen = like.swap_rate**length + (1 - like.swap_rate) ** length if isinstance(like, Uniform) else 0
    if is_off(crossed, TRIALS, rate * (1 - unseen)):
        student.fail(
            f"crosses {crossed / TRIALS:.0%} of the pairs at a rate of {rate}. "
            "Draw one number, and cross if it is below the rate."
        )


def _compare_cuts(student: Student, children: Array, cuts: Array, points: int) -> None:
    made, places = cuts.sum(axis=1), cuts.shape[1]
    if (wrong := made != points).any():
        count, child = made[wrong][0], children[wrong][0]
        too_few = " A cut before the first bit, after the last, or twice at one place changes nothing."
        hint = too_few if count < points else ""
        student.fail(f"makes {count} cut(s) and not {points} in {wrong.mean():.0%} of calls.{hint}", child)
    counts = cuts.sum(axis=0).tolist()
    if 0 in counts:
        place = counts.index(0) + 1
        student.fail(
            f"never cuts after bit {place} of {places + 1}. Any bit but the last will do, whatever the length."
        )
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
    """`function(bits, rate)` must flip each bit with probability `rate`.

    For a `function(bits)` with its rate built in, say here what that `rate` is.
    For a mutation of orders, say which it is `like`.
    """
    __tracebackhide__ = True
    check_instance("like", like)
    if like:
        return check_order_operator(function, like, lists)
    check_probability("The rate", rate or 0)
    student = OperatorStudent(function, 1, Bits(TRIAL_LENGTH), lists)
    if not student.takes_rate and rate is None:
        raise TypeError(
            f"{name_of(function)} takes no rate, so say which it uses: check_mutation(function, rate=0.01)."
        )
    for chance in MUTATION_RATES if rate is None else (rate,):
        length = LENGTH + LONGER_BY if chance == 1 else LENGTH  # At that rate, a few calls show a bit left out.
        bits = [0, 1] * (length // 2)
        trials = min(max(TRIALS, int(EXPECTED_FLIPS / LENGTH / chance)), MOST_TRIALS) if 0 < chance < 1 else 50
        children = [student.bits(child, length) for _ in range(trials) for child in student.children([bits], chance)]
        _compare_flips(student, np.array(children) != bits, chance)
    return f"{name_of(function)} flips each bit on its own, at the rate asked for, on {student.style.form}."


def _compare_flips(student: Student, flips: Array, rate: float) -> None:
    (trials, length), total, per_bit = flips.shape, flips.sum(), flips.sum(axis=0).tolist()
    # By the count of flips in one string: how often it came, and how likely it is.
    seen, chances = np.bincount(flips.sum(axis=1), minlength=length + 1), binomial(length, rate)
    changed = trials - seen[0]
    if rate >= 0.01 and is_off(seen[0], trials, chances[0]) and not is_off(changed, trials, rate):
        student.fail(
            f"applies the rate per string, not per bit: it changes {changed / trials:.0%} of the strings, "
            f"where {1 - chances[0]:.0%} should change. Draw a new random number for every bit."
        )
    if total and total == changed and is_off(0, trials, sum(chances[2:])):
        student.fail("never flips more than one bit. Does it stop, by a break or a return, after the first flip?")
    if rate < 0.01 and is_off(total, flips.size, rate):
        student.fail(
            f"flips {flips.mean():.2%} of the bits at a rate of {rate}. "
            "Whole per cents are too coarse for such a rate: compare it with a random number in [0, 1)."
        )
    for place, count in enumerate(per_bit, start=1):
        if is_off(count, trials, rate):
            for bit in (0, 1):
                if total and not any(per_bit[bit::2]):
                    student.fail(f"never turns a {bit} into a {1 - bit}.")
            if total and 0 in per_bit:
                student.fail(f"never flips bit {per_bit.index(0) + 1} of {length}.")
            halved = not is_off(total, flips.size, rate / 2)
            hint = " Drawing a new random bit leaves it unchanged half of the time; flip it." if halved else ""
            student.fail(f"flips bit {place} with probability {count / trials:.3f}, not {rate}.{hint}")
    for count, (times, chance) in enumerate(zip(seen, chances)):
        if is_off(times, trials, chance):
            student.fail(
                f"does not flip bits independently: {times / trials:.0%} of calls flip {count}, not {chance:.0%}."
            )


def check_encoding(encode: Callable[..., Any], decode: Callable[..., Any], like: Integer | Real) -> str:
    """`encode(value)` and `decode(bits)` must agree with those of the variable `like`. Bits may be text or a list."""
    __tracebackhide__ = True
    encoder, decoder = (Student(each, [Style(each, ("given",), {})], None, "one argument") for each in (encode, decode))
    step = (like.high - like.low) / like.last if isinstance(like, Real) else 1
    for number in sorted({like.last * part // 300 for part in range(301)} | {min(1, like.last)}):
        right = format(number ^ (number >> 1) if like.gray else number, f"0{like.length}b")
        value = like.decode(right)
        returned = _called(encoder, value)
        if (bits := "".join(map(str, encoder.bits(returned, like.length)))) != right:
            hint = " Round to the nearest code." if isinstance(like, Real) else ""
            if bits == right[::-1]:
                hint = " The most significant bit comes first."
            encoder.fail(f"should give {right}.{hint}", returned)
        digits = [int(bit) for bit in right]
        decoded = _called(
            decoder,
            right if isinstance(returned, str) else np.array(digits) if isinstance(returned, np.ndarray) else digits,
        )
        if not isinstance(decoded, numbers.Real) or abs(decoded - value) > step / 1000 + 1e-15 * abs(value):
            hint = " All ones must be the upper end, so divide by 2**bits - 1." if isinstance(like, Real) else ""
            decoder.fail(f"should give {value}.{hint}", decoded)
    return f"{name_of(encode)} and {name_of(decode)} agree with {like!r}."


def _called(student: Student, given: Any) -> Any:
    with student.calling(given=given):
        return student.style.call({"given": given})
