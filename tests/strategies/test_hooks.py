"""Hooks that see the population or the generation, and the roulette's ways with a cost."""

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg
from simplega.cli import main


def test_a_relative_fitness_sees_everyone_and_chooses_the_elites():
    sizes = []

    def fewest_ones(population):
        sizes.append(len(population))
        return -population.genomes.sum(axis=1, dtype=int)

    algorithm = sg.GA(20, sg.Tournament(), elitism=2, fitness=fewest_ones)
    result = sg.maximize(sum, sg.Bits(12), algorithm=algorithm, generations=30, seed=1)
    assert set(sizes) == {20} and result.history.worst[-1] == 0 and result.value == sum(result.x) > 6
    assert (np.diff(result.history.worst) <= 0).all()


def test_constraints_still_count_under_a_relative_fitness():
    algorithm = sg.GA(
        30, sg.Tournament(), fitness=lambda population: population.objective, penalty=sg.AdaptivePenalty()
    )
    options = {"constraints": sg.Constraint(sum, upper=5), "generations": 15, "seed": 1}
    plain = sg.GA(30, sg.Tournament(), penalty=sg.AdaptivePenalty())
    assert_same_run(*(sg.maximize(sum, sg.Bits(20), algorithm=each, **options) for each in (algorithm, plain)))


def test_a_replacement_sees_genomes():
    def most_ones(parents, children, run):
        return np.argsort([-bits.count("1") for bits in parents.bits + children.bits])[: len(parents)]

    result = sg.minimize(
        sum, sg.Bits(10), algorithm=sg.GA(20, sg.Shuffled(), replacement=most_ones), generations=40, seed=1
    )
    assert set(result.population.bits) == {"1" * 10}


def test_a_schedule_changes_the_rate_and_resumes(tmp_path):
    algorithm = sg.GA(4, crossover=None, mutation=sg.Schedule(lambda generation: sg.BitFlip(generation % 2)))
    generations = list(sg.evolve(sum, sg.Bits(5), algorithm=algorithm, generations=4, seed=1))
    assert [len(each.breeding.steps[0].choices) for each in generations[1:]] == [20, 0, 20, 0]
    sg.maximize(sum, sg.Bits(5), algorithm=algorithm, generations=1, seed=1, checkpoint=tmp_path / "run")
    assert (
        sg.maximize(sum, sg.Bits(5), algorithm=algorithm, generations=4, resume=tmp_path / "run").history
        == generations[-1].history
    )


def test_any_function_may_take_the_run():
    seen = set()

    def noting(place, run, returned):
        seen.add((place, run.generation, len(run.population)))
        return returned

    algorithm = sg.GA(
        2,
        selection=lambda fitness, n, run: noting("selection", run, [0] * n),
        scaling=lambda fitness, run: noting("scaling", run, fitness),
        crossover=lambda mother, father, run: noting("crossover", run, (mother, father)),
        crossover_rate=1,
        mutation=lambda bits, run: noting("mutation", run, bits),
    )
    sg.maximize(sum, sg.Bits(4), algorithm=algorithm, generations=2)
    assert seen == {
        (place, number, 2) for place in ("selection", "scaling", "crossover", "mutation") for number in (1, 2)
    }


def test_an_improver_evaluates_lists_and_cannot_edit_the_population():
    def all_ones(population, run):
        return population.replaced([0], run.evaluate([[1] * 30]))

    def editing(population, run):
        population.genomes[0] = 1

    assert sg.maximize(sum, sg.Bits(30), algorithm=sg.GA(improver=all_ones), generations=1).bits == "1" * 30
    with pytest.raises(ValueError, match="Edit a copy"):
        sg.maximize(sum, sg.Bits(30), algorithm=sg.GA(improver=editing), generations=1)


@pytest.mark.parametrize(
    "scaling, fitness", [(sg.Ceiling(10), [10, 9, 7]), (sg.Ceiling(), [3, 2, 0]), (sg.Reciprocal(), [1, 1 / 2, 1 / 4])]
)
def test_a_cost_becomes_a_slice_of_the_wheel(scaling, fitness):
    options = {"algorithm": sg.GA(scaling=scaling), "direction": "minimize"}
    assert sg.lab.worked_generation(lambda x: x, sg.Integer(0, 3), [0, 1, 3], **options).tables[0]["fitness"] == fitness
    with pytest.raises(ValueError, match="Minimise"):
        sg.maximize(pytest.fail, sg.Integer(0, 3), algorithm=sg.GA(scaling=scaling))


def test_de_jongs_problems_come_in_gray_code(capsys):
    assert all(gene.gray for number in "12345" for gene in sg.problems.BY_NAME[f"dejong_f{number}"](gray=True).space)
    assert main(["solve", "dejong_f1:gray", "--scaling", "reciprocal", "--generations", "2"]) == 0
    assert "Reciprocal" in capsys.readouterr().out
