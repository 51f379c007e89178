"""A fitness that depends on the company: its curve, and its champion where the objective is constant."""

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg


def wins(population):
    ones = population.genomes.sum(axis=1, dtype=int)
    return ones + (ones[:, None] > ones).sum(axis=1)


def coevolve(algorithm=None, search=sg.maximize, **options):
    algorithm = algorithm or sg.GA(12, sg.Tournament(), fitness=wins)
    return search(lambda bits: 0, sg.Bits(30), algorithm=algorithm, seed=1, **options)


@pytest.mark.parametrize("search", [sg.maximize, sg.minimize])
@pytest.mark.parametrize("stop", [{"generations": 0}, {"generations": 15}, {"max_evaluations": 100}, {"stall": 9}])
def test_the_answer_is_the_champion_of_the_last_population(search, stop):
    seen = []
    result = coevolve(search=search, watch=lambda generation: seen.append(wins(generation.population)), **stop)
    assert result.bits == result.population.bits[seen[-1].argmax()]
    assert (result.fitness, result.value) == (seen[-1].max(), 0)
    assert result.history.best_fitness.tolist() == [each.max() for each in seen]
    assert result.history.mean_fitness == pytest.approx([each.mean() for each in seen])
    assert "champion of" in repr(result) and "found in" not in repr(result)
    best, mean = sg.plots.convergence(result).lines
    assert best.get_ydata().tolist() == result.history.best_fitness.tolist() and mean.axes.get_ylabel() == "fitness"


def test_the_curve_costs_one_call():
    calls = []
    coevolve(sg.GA(12, fitness=lambda population: calls.append(1) or wins(population)), generations=10)
    assert len(calls) == 11


def test_an_objective_that_varies_still_chooses_the_answer():
    values = iter([0] * 60 + [1] + [0] * 1000)
    result = sg.maximize(lambda bits: next(values), sg.Bits(30), algorithm=sg.GA(12, fitness=wins), generations=9)
    assert (result.value, result.generation, result.fitness) == (1, 5, None)
    assert not np.isnan(result.history.best_fitness).any()
    assert sg.plots.convergence(result).get_ylabel() == "objective"


@pytest.mark.parametrize("cheap", [False, True])
def test_the_champion_is_feasible_and_leads_the_top(cheap):
    result = coevolve(constraints=sg.Constraint(sum, upper=17, cheap=cheap), generations=15, keep=3)
    assert [sum(each.x) for each in result.top] == sorted(
        (bits.count("1") for bits in set(result.population.bits) if bits.count("1") <= 17), reverse=True
    )[:3]


def test_each_island_is_judged_in_its_own_company():
    result = coevolve(sg.Islands(sg.GA(6, fitness=wins), 3), max_evaluations=100)
    own = np.concatenate([wins(result.population.take(np.arange(first, first + 6))) for first in (0, 6, 12)])
    assert (result.fitness, result.bits) == (own.max(), result.population.bits[own.argmax()])
    assert not np.isnan(result.history.mean_fitness).any()


@pytest.mark.parametrize("stop", [{"generations": 5}, {"max_evaluations": 65}])
def test_a_fitness_that_draws_is_saved_and_resumed(stop, tmp_path):
    algorithm = sg.GA(12, fitness=lambda population, run: wins(population) + run.rng.random(12))
    first = coevolve(algorithm, checkpoint=tmp_path / "run", **stop)
    assert_same_run(loaded := sg.load(tmp_path / "run"), first)
    assert loaded.fitness == first.fitness is not None
    assert_same_run(coevolve(algorithm, resume=tmp_path / "run", generations=9), coevolve(algorithm, generations=9))


def test_an_interrupted_run_has_the_last_champion_that_was_judged():
    def interrupt(generation):
        if generation.number == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        coevolve(watch=interrupt, generations=20)
    assert caught.value.partial_result.bits == coevolve(generations=7).bits


@pytest.mark.parametrize("space", [sg.Trees(["+", "*"], ["x", 1]), sg.Karva("+*", "x", genes=2, constants=(0, 1))])
def test_the_history_has_the_mean_size_of_programs(space, tmp_path):
    sizes = []
    result = sg.maximize(
        lambda program: program.size % 17,
        space,
        algorithm=sg.GA(10),
        generations=6,
        seed=1,
        checkpoint=tmp_path / "run",
        watch=lambda generation: sizes.append(np.mean([each.size for each in generation.population.x])),
    )
    assert result.history.mean_size == pytest.approx(sizes) and sg.load(tmp_path / "run").history == result.history
    result.history.to_csv(tmp_path / "history.csv")
    assert np.genfromtxt(tmp_path / "history.csv", delimiter=",", names=True)["mean_size"] == pytest.approx(sizes)
    assert sg.plots.mean_size(result).lines[0].get_ydata() == pytest.approx(sizes)
