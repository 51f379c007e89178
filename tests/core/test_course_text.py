"""The loop by itself, and each kernel against its obvious form."""

import inspect
import runpy
from pathlib import Path

import numpy as np
import pytest
from support import assert_shares

import simplega as sg
from simplega.core.encoding import to_gray
from simplega.core.kernels import Fields, ranks, running_parity, successes


def test_core_alone_gives_the_generations_of_maximize(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples" / "x_squared_from_core.py")
    algorithm = sg.GA(4, mutation=sg.BitFlip(0.05))
    generations = sg.evolve(lambda x: x**2, sg.Integer(0, 31), algorithm=algorithm, generations=10, seed=1)
    assert capsys.readouterr().out.splitlines()[:-1] == [" ".join(each.population.bits) for each in generations]


@pytest.mark.parametrize("part, name", [(sg.NPoint, "apply"), (sg.BitFlip, "apply"), (sg.Roulette, "probabilities")])
def test_the_code_that_is_read_is_the_code_that_runs(part, name, monkeypatch):
    calls, written = [], getattr(part, name)
    monkeypatch.setattr(part, name, lambda *arguments: calls.append(1) or written(*arguments))
    sg.maximize(sum, sg.Bits(20), algorithm=sg.GA(), generations=10, seed=1)
    assert len(calls) == 10


def test_an_editor_sees_the_options():
    assert {"max_evaluations", "constraints", "seed"} <= inspect.signature(sg.maximize).parameters.keys()


def test_cuts_exchange_every_second_piece(rng):
    for points in range(1, 6):
        cuts = np.sort(rng.choice(np.arange(1, 12), points, replace=False))
        parents = rng.integers(9, size=(2, 12), dtype=np.uint8)
        mother, father = parents.tolist()
        for cut in cuts:
            mother, father = mother[:cut] + father[cut:], father[:cut] + mother[cut:]
        assert sg.NPoint(points).apply(parents, cuts[None], sg.Bits(12)).tolist() == [mother, father]


@pytest.mark.parametrize("widths", [[1], [8, 8], [3, 17, 52], [56, 57], [200, 5]])
def test_fields_are_read_as_binary_numbers(widths, rng):
    genomes = rng.integers(2, size=(5, sum(widths)), dtype=np.uint8)
    pieces = [np.split(genome, np.cumsum(widths)[:-1]) for genome in genomes]
    numbers = Fields(widths).read(genomes)
    assert numbers.tolist() == [[int("".join(map(str, piece)), 2) for piece in row] for row in pieces]
    assert (Fields(widths).write(numbers) == genomes).all()


def test_a_gray_code_is_read_by_running_parity():
    for code in range(2**9):
        parities = np.cumsum([int(bit) for bit in f"{code:09b}"]) % 2
        assert (
            running_parity(code, 9) == int("".join(map(str, parities)), 2) and to_gray(running_parity(code, 9)) == code
        )


@pytest.mark.parametrize("probability", [0.02, 0.5, 1])
def test_successes_are_as_from_a_coin_for_each_trial(probability, rng):
    counts = np.bincount(np.concatenate([successes(7, probability, rng) for _ in range(4000)]), minlength=7)
    assert_shares(counts, 4000, probability)


def test_a_rank_counts_the_smaller_entries(rng):
    first, second = rng.integers(4, size=(2, 30))
    pairs = list(zip(first, second))
    assert ranks(first, second).tolist() == [1 + sum(other < pair for other in pairs) for pair in pairs]
