"""Parts that must go on working inside other parts."""

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg

WEIGHTS = np.arange(1, 31)
LIMIT, CHEAP = sg.Constraint(sum, upper=10), sg.Constraint(sum, upper=30, cheap=True)


def test_an_operator_learns_inside_a_schedule_and_resumes(tmp_path):
    def run(variation, **options):
        algorithm = sg.GA(20, sg.Everyone(), variation=variation, replacement=sg.OneToOne())
        return sg.problems.rastrigin(3).solve(algorithm=algorithm, seed=1, **{"generations": 30} | options)

    scheduled = sg.Schedule(lambda generation: sg.Differential())
    assert_same_run(run(scheduled), run(sg.Differential()))
    run(scheduled, generations=12, checkpoint=tmp_path / "run")
    assert_same_run(run(scheduled, resume=tmp_path / "run"), run(sg.Differential()))


def test_a_users_operator_keeps_its_memory_inside_a_schedule():
    turns = []

    def counting(bits, run):
        turns.append(run.memory.setdefault("first", run.generation))
        return bits

    sg.maximize(
        sum, sg.Bits(9), algorithm=sg.GA(4, mutation=sg.Schedule(lambda g: sg.Chance(counting, 1))), generations=3
    )
    assert set(turns) == {1}


@pytest.mark.parametrize("improver", [sg.Annealing(), sg.OptimalMixing(0)], ids=repr)
def test_a_cheap_constraint_that_all_meet_hides_no_penalty(improver):
    algorithm = sg.GA(20, penalty=sg.Penalty("linear", 3), improver=improver)
    plain, screened = (
        sg.maximize(WEIGHTS.dot, sg.Bits(30), algorithm=algorithm, constraints=limits, max_evaluations=900, seed=1)
        for limits in ([LIMIT], [LIMIT, CHEAP])
    )
    assert plain.history == screened.history


def test_a_penalty_inside_two_wrappers_is_saved(tmp_path):
    algorithm = sg.GA(20, penalty=sg.AdaptivePenalty(), fitness=lambda each: np.nan_to_num(each.objective, neginf=0))

    def run(**options):
        return sg.maximize(WEIGHTS.dot, sg.Bits(30), algorithm=algorithm, constraints=[LIMIT, CHEAP], seed=1, **options)

    run(generations=20, checkpoint=tmp_path / "run")
    assert_same_run(run(generations=40, resume=tmp_path / "run"), run(generations=40))


def test_a_scaling_that_draws_makes_the_same_run_watched_or_not():
    options = {
        "algorithm": sg.GA(scaling=lambda fitness, run: fitness + run.rng.random(50)),
        "generations": 20,
        "seed": 1,
    }
    assert_same_run(sg.maximize(sum, sg.Bits(60), **options), sg.maximize(sum, sg.Bits(60), watch=id, **options))


def test_an_island_that_has_grown_keeps_its_members(tmp_path):
    sizes = []

    def note(population, run):
        sizes.append(len(population))
        return population

    def run(**options):
        islands = sg.Islands(
            sg.GA(6, sg.Everyone(), variation=[], improver=[sg.Restart(growth=2), note]), 2, migrants=0
        )
        return sg.maximize(abs, sg.Integer(0, 999), algorithm=islands, initial=[5] * 6, seed=1, **options)

    whole = run(generations=15)
    assert sizes == [6, 6] * 9 + [12, 6] * 6
    run(generations=12, checkpoint=tmp_path / "run")
    assert_same_run(run(generations=15, resume=tmp_path / "run"), whole)
    assert sizes[-2:] == [12, 6]


@pytest.mark.parametrize("size, bits", [(10**6, 4), (10**4, 10**4)])
def test_the_limits_on_size_hold_for_all_islands_together(size, bits):
    with pytest.raises(ValueError, match="must be from"):
        sg.evolve(sum, sg.Bits(bits), algorithm=sg.Islands(sg.GA(size), 100))


def test_a_restart_makes_the_other_parts_forget():
    algorithm = sg.GA(6, sg.Everyone(), sg.WindowScaling(50), variation=[], improver=sg.Restart())
    generations = sg.evolve(abs, sg.Integer(0, 999), algorithm=algorithm, initial=[5] * 6, generations=11, seed=1)
    windows = [len(each.setup.parts[0].scaling.state.window) for each in generations]
    assert windows == [*range(10), 0, 1]
