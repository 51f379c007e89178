"""Each saving of time gives just what the plain way gives."""

import numpy as np
import pytest
from support import Counted, assert_same_run

import simplega as sg
from simplega.running import ahead


@pytest.mark.parametrize(
    "algorithm",
    [
        sg.GA(),
        sg.GA(7, sg.Tournament(3), crossover=sg.NPoint(3), crossover_rate=0.2, elitism=2),
        sg.GA(2, sg.StochasticUniversal(), sg.WindowScaling(3), crossover=sg.Uniform(), crossover_rate=0.5),
        sg.GA(9, sg.Rank(), crossover=sg.Uniform(0.2), mutation=sg.BitFlip(0), penalty=sg.Penalty()),
        sg.GA(5, sg.Shuffled(), crossover=None, mutation=sg.BitFlip(0.6)),
    ],
    ids=repr,
)
def test_drawing_ahead_changes_nothing(algorithm, monkeypatch):
    blocks, block = [], ahead.Ahead._block
    monkeypatch.setattr(ahead.Ahead, "_block", lambda self, count: blocks.append(count) or block(self, count))
    options = {"algorithm": algorithm, "constraints": sg.Constraint(sum, upper=20), "generations": 70, "seed": 1}
    watched = sg.maximize(sum, sg.Bits(33), watch=id, **options)
    assert not blocks
    assert_same_run(sg.maximize(sum, sg.Bits(33), **options), watched)
    assert blocks


def test_a_large_batch_multiplies_as_any_array_and_stays_as_it_was(rng):
    weights, kept = rng.random((3000, 2)), []

    def objective(bits):
        kept.append((bits, bits.copy()))
        assert bits @ weights == pytest.approx(np.asarray(bits) @ weights) and type(bits + 1) is np.ndarray
        assert (bits @ np.ones(3000, dtype=int)).dtype == np.int64 and isinstance(bits.sum(), np.int64)
        return bits @ weights[:, 0]

    sg.maximize(objective, sg.Bits(3000), algorithm=sg.GA(101), generations=3, vectorized=True)
    assert len(kept) == 4 and all((bits == copy).all() for bits, copy in kept)


@pytest.mark.parametrize("keep", [2, 30, 5000])
def test_the_top_is_the_best_of_all_that_was_seen(keep):
    counted = Counted(lambda x: x * 7919 % 1009)
    result = sg.maximize(counted, sg.Integer(0, 3000), algorithm=sg.GA(20), generations=60, keep=keep, seed=1)
    seen = dict(zip(counted.arguments, counted.values))
    assert [each.x for each in result.top] == sorted(seen, key=seen.get, reverse=True)[:keep]


def test_many_named_bits_decode_as_few_do(rng):
    space = sg.Chromosome({"n": sg.Integer(1, 6), "b": sg.Bits(2500), "c": sg.Choice("xyz"), "r": [sg.Real(0, 1)] * 2})
    genomes = space.random(5, rng)
    by_parts = [*space.decode_each(genomes), space.decode_all(genomes)]
    space.goes_by_parts = False
    np.testing.assert_equal(by_parts, [*space.decode_each(genomes), space.decode_all(genomes)])
