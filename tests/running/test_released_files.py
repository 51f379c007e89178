"""Files that earlier releases wrote."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import released_runs
from support import DATA, Counted, assert_same_run

import simplega as sg
from simplega.running.history import COLUMNS, History

RUNS = released_runs.RUNS | released_runs.later_runs()
CHECKPOINTS = [("format_1", name) for name in released_runs.RUNS] + [("format_2", name) for name in RUNS]


def as_released(result):
    """With only the columns that those releases saved."""
    return replace(result, history=History(result.history.sign, result.history.table[:, : len(COLUMNS)]))


@pytest.mark.parametrize("name", ["trees", "karva"])
def test_sizes_that_were_not_saved_are_unknown(name):
    problem, options, stop = RUNS[name]
    resumed = problem.solve(max_evaluations=2 * stop, resume=DATA / f"format_2/{name}.zip", **options).history
    unbroken = problem.solve(max_evaluations=2 * stop, seed=1, **options).history
    assert np.isnan(resumed.mean_size[:3]).all() and resumed[3:] == unbroken[3:]


@pytest.mark.parametrize("folder, name", CHECKPOINTS)
def test_a_checkpoint_opens_and_resumes(folder, name, tmp_path):
    problem, options, stop = RUNS[name]
    loaded = sg.load(path := DATA / folder / f"{name}.zip")
    assert loaded.evaluations == stop and "GA(" in loaded.algorithm
    again = tmp_path / "again.zip"
    resumed = problem.solve(max_evaluations=2 * stop, resume=path, checkpoint=again, **options)
    assert resumed.history[: len(loaded.history) - 1] == loaded.history[:-1] and resumed.evaluations == 2 * stop
    assert problem.noisy or resumed.top[0].standing >= loaded.top[0].standing
    # Defaults change, noise differs, and format 1 did not say which of its differential children had survived.
    if "algorithm" in options and not problem.noisy and (folder, name) != ("format_1", "differential"):
        assert_same_run(as_released(resumed), problem.solve(max_evaluations=2 * stop, seed=1, **options))
    assert problem.solve(max_evaluations=2 * stop + 9, resume=again, **options).evaluations == 2 * stop + 9
    assert_same_run(sg.load(again), resumed)


def test_a_batch_that_was_half_told_is_not_asked_for_again():
    search, calls = released_runs.half_told(resume=DATA / "format_2/half_told.zip"), Counted(released_runs.rugged)
    while not search.done:
        search.tell([*map(calls, search.ask())])
    assert_same_run(
        search.result, sg.maximize(calls.function, sg.Bits(16), algorithm=sg.GA(10), max_evaluations=60, seed=1)
    )
    assert len(calls.values) == 60 - 14


@pytest.mark.parametrize("folder", ["format_1", "format_2"])
def test_a_checkpoint_of_another_problem_is_refused(folder):
    with pytest.raises(ValueError, match="different objective"):
        sg.problems.trap(20, 5, 1).solve(resume=DATA / folder / "mixing.zip")


@pytest.fixture(params=["format_1", "journal_2", "format_2"])
def journal(request, tmp_path):
    saved = (DATA / request.param / "runs.jsonl").read_bytes()
    shutil.copy(DATA / request.param / "runs.jsonl", tmp_path)
    yield tmp_path
    assert (tmp_path / "runs.jsonl").read_bytes() == saved


def test_a_journal_opens_whole_and_its_noisy_runs_are_judged_afresh(journal):
    study = released_runs.study(journal)
    assert len(study.records) == 32
    quartic = sg.problems.dejong_f4()
    for record in study.groups["dejong_f4"]["default"]:
        assert record.value == pytest.approx(
            quartic.true_objective(sg.Chromosome(quartic.space).decode(record.chromosome))
        )


def test_a_journal_of_another_problem_or_budget_is_refused_and_kept(journal):
    def rugged(bits):
        return bits.sum()

    rugged.__qualname__ = "rugged"
    for change in ({"trap_block": 10}, {"objective": rugged}):
        with pytest.raises(ValueError, match="another (objective|formula)"):
            released_runs.study(journal, **change)
    with pytest.raises(ValueError, match="other settings"):
        sg.compare(sg.problems.g08(), {"textbook": sg.GA(10)}, 2, max_evaluations=900, tolerance=50, folder=journal)


@pytest.mark.parametrize("folder", ["format_1", "journal_2", "format_2"])
def test_new_runs_join_those_of_a_journal(folder, tmp_path):
    shutil.copy(DATA / folder / "runs.jsonl", tmp_path)
    options = {"max_evaluations": 300, "tolerance": 50, "folder": tmp_path}
    first, second = (sg.compare(sg.problems.g08(), {"textbook": sg.GA(10)}, 3, **options) for _ in range(2))
    assert first.runs().rows == second.runs().rows and len({len(each.chromosome) for each in first.records}) == 1
    with pytest.raises(ValueError, match="other settings"):
        sg.compare(sg.problems.g08(), {"textbook": sg.GA(12)}, 3, **options)


def test_an_earlier_default_is_not_kept_for_another_direction_or_limit(journal):
    problem = sg.Problem("own", released_runs.rugged, sg.Bits(20), "maximize", [released_runs.LIMIT])
    changes = [{"direction": "minimize"}, {"constraints": [sg.Constraint(sum, lower=10)]}]
    for change in changes if b'"version": 3' in (journal / "runs.jsonl").read_bytes() else ():
        with pytest.raises(ValueError, match="other settings"):
            sg.compare(
                replace(problem, **change), {"default": None}, 2, max_evaluations=300, tolerance=50, folder=journal
            )
    study = sg.compare(problem, {"default": None}, 2, max_evaluations=300, tolerance=50, folder=journal)
    assert "not today's default" in repr(study)


def test_a_checkpoint_of_format_2_refuses_another_ga():
    problem, _, _ = RUNS["first_population"]
    with pytest.raises(ValueError, match="different algorithm"):
        problem.solve(algorithm=sg.GA(20), resume=DATA / "format_2/first_population.zip")
