"""Files that the first release wrote."""

import shutil
from dataclasses import replace

import pytest
import released_runs
from support import DATA, assert_same_run

import simplega as sg

FOLDER = DATA / "format_1"


@pytest.mark.parametrize("name", released_runs.RUNS)
def test_a_checkpoint_opens_and_resumes_as_the_unbroken_run(name, tmp_path):
    problem, options, stop = released_runs.RUNS[name]
    loaded = sg.load(FOLDER / f"{name}.zip")
    assert loaded.evaluations == stop
    again = tmp_path / "again.zip"
    resumed = problem.solve(max_evaluations=2 * stop, resume=FOLDER / f"{name}.zip", checkpoint=again, **options)
    assert resumed.history[: len(loaded.history) - 1] == loaded.history[:-1]
    assert resumed.top[0].standing >= loaded.top[0].standing and resumed.evaluations == 2 * stop
    if "algorithm" in options:  # The defaults have changed, and a run that names none goes on under today's.
        on_its_grid = replace(problem, space=loaded.population.space) if name == "differential" else problem
        assert_same_run(resumed, on_its_grid.solve(max_evaluations=2 * stop, seed=1, **options))
    assert problem.solve(max_evaluations=2 * stop + 9, resume=again, **options).evaluations == 2 * stop + 9
    assert_same_run(sg.load(again), resumed)


def test_a_checkpoint_of_another_problem_is_refused():
    with pytest.raises(ValueError, match="different objective"):
        sg.problems.trap(20, 5, 1).solve(resume=FOLDER / "mixing.zip")


@pytest.fixture
def journal(tmp_path):
    return shutil.copy(FOLDER / "runs.jsonl", tmp_path / "runs.jsonl")


def test_a_journal_opens_whole_and_its_noisy_runs_are_judged_afresh(journal):
    study = released_runs.study(journal.parent)
    assert len(study.records) == 32
    assert journal.read_bytes() == (FOLDER / "runs.jsonl").read_bytes()
    quartic = sg.problems.dejong_f4()
    for record in study.groups["dejong_f4"]["default"]:
        assert record.value == pytest.approx(
            quartic.true_objective(sg.Chromosome(quartic.space).decode(record.chromosome))
        )


def test_a_journal_of_another_problem_is_refused_and_kept(journal):
    def rugged(bits):
        return bits.sum()

    rugged.__qualname__ = "rugged"
    for change in ({"trap_block": 10}, {"objective": rugged}):
        with pytest.raises(ValueError, match="another objective"):
            released_runs.study(journal.parent, **change)
    assert journal.read_bytes() == (FOLDER / "runs.jsonl").read_bytes()
