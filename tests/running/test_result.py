"""What a result says of its seed, its constraints and its runners-up."""

import random
from itertools import combinations

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg


def stray(bits):
    return [1 - bit if random.random() < 0.1 else bit for bit in bits]


def stray_in_numpy(bits, rng):
    return bits ^ (np.random.random(len(bits)) < 0.1)  # noqa: NPY002


def noisy(bits):
    return sum(bits) + random.random()


def run(objective=sum, mutation=sg.BitFlip(0.1), **options):  # noqa: B008
    options = {"generations": 20, "seed": 1, **options}
    return sg.maximize(objective, sg.Bits(12), algorithm=sg.GA(6, mutation=mutation), **options)


@pytest.mark.parametrize(
    "options, generator",
    [
        ({"mutation": stray}, "random"),
        ({"mutation": stray_in_numpy}, "numpy.random"),
        ({"objective": noisy}, "random"),
        (
            {"mutation": sg.Schedule(lambda number: sg.Chance(stray_in_numpy, 1) if number == 15 else sg.BitFlip())},
            "numpy.random",
        ),
        ({"repair": stray}, "random"),
    ],
)
def test_a_seed_that_will_not_repeat_the_run_is_not_offered(options, generator, tmp_path):
    result = run(checkpoint=tmp_path / "run", **options)
    assert result.unseeded == sg.load(tmp_path / "run").unseeded == (generator,)
    assert f"1 alone will not repeat this run: your code drew from {generator}," in repr(result)


def test_draws_from_the_runs_own_generator_and_outside_the_run_do_not_count():
    random.random()
    result = run(mutation=lambda bits, rng: rng.permutation(bits))
    random.random()
    assert result.unseeded == () and repr(result).split()[-2:] == ["seed", "1"]


def test_no_generation_pays_for_reading_the_generators(monkeypatch):
    monkeypatch.setattr(random, "getstate", lambda: reads.append(1))
    reads = []
    run(watch=lambda generation: None)
    assert len(reads) == 2


def printed_constraints(result):
    return [line.split()[0] for line in repr(result).splitlines() if line.startswith("  ")]


def test_the_tightest_constraints_come_first_whatever_their_units(tmp_path):
    units = 10.0 ** np.random.default_rng(0).integers(-9, 9, 20)
    room = np.random.default_rng(1).permutation(20) / 20
    limits = sg.Constraint(lambda x: (x - 5 - room) * units, upper=0, name="g")
    result = sg.maximize(
        abs, sg.Real(0, 10), constraints=limits, max_evaluations=500, seed=1, checkpoint=tmp_path / "r"
    )
    assert printed_constraints(result) == [*(f"g[{place}]" for place in room.argsort()[:12]), "..."]
    assert printed_constraints(sg.load(tmp_path / "r")) == printed_constraints(result)
    assert "and 8 more, left out; none of them violated" in repr(result)


def test_violated_constraints_lead_and_are_counted():
    limits = [sg.Constraint(abs, upper=9, name="met"), sg.Constraint(lambda x: x - np.arange(14), lower=20, name="g")]
    result = sg.maximize(abs, sg.Integer(0, 5), constraints=limits, seed=1)
    assert "met" not in printed_constraints(result) and "and 3 more, left out; 2 of them violated" in repr(result)


def bowl(x):
    return ((x - 0.3) ** 2).sum()


@pytest.mark.parametrize("is_noisy", [False, True])
def test_the_top_on_reals_differs_visibly(is_noisy):
    noise = np.random.default_rng(0)
    result = sg.minimize(
        lambda x: bowl(x) + is_noisy * noise.normal(0, 1e-6),
        [sg.Real(-5, 5)] * 2, keep=10, noisy=is_noisy, max_evaluations=4000, seed=1,
    )  # fmt: skip
    values = [each.value for each in result.top]
    assert len(values) == 10 and values == sorted(values) and values[0] < 1e-4 and values[-1] < 0.2
    assert min(np.abs(one.x - other.x).max() for one, other in combinations(result.top, 2)) >= 0.1


def test_a_real_is_judged_on_its_own_grid_and_any_other_gene_makes_a_difference():
    space = {"n": sg.Integer(0, 999), "x": sg.Real(1e-6, 1e6, log=True)}
    top = sg.minimize(
        lambda n, x: n / 1e9 + np.log10(x) ** 2,
        space,
        initial=[{"n": 0, "x": 1}, {"n": 1, "x": 1}, {"n": 0, "x": 1.1}, {"n": 0, "x": 1.5}],
        keep=3,
        generations=0,
        seed=1,
        algorithm=sg.GA(4),
    ).top
    assert [(each.x["n"], round(each.x["x"], 6)) for each in top] == [(0, 1), (1, 1), (0, 1.5)]
    stepped = sg.minimize(abs, sg.Real(0, 50, step=0.1), keep=3, seed=1)
    assert [each.x for each in stepped.top] == [0, 0.1, 0.2]


def test_a_spaced_top_is_resumed_exactly(tmp_path):
    def solve(**options):
        return sg.minimize(bowl, [sg.Real(-5, 5)] * 2, algorithm=sg.GA(20, sg.Tournament()), keep=10, seed=1, **options)

    unbroken = solve(max_evaluations=500)
    for stop in (90, 250, 430):
        assert len(solve(max_evaluations=stop, checkpoint=tmp_path / "run", overwrite=True).top) == 10
        assert len(sg.load(tmp_path / "run").top) == 10
        assert_same_run(resumed := solve(max_evaluations=500, resume=tmp_path / "run"), unbroken)
        assert [each.bits for each in resumed.best_ever.held] == [each.bits for each in unbroken.best_ever.held]
