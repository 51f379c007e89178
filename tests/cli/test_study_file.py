"""The names in a study's TOML."""

import pytest

from simplega.cli import main

PLAN = """
seeds = 1
max_evaluations = 20
baselines = ["random_search"]
{top}
[problems.ones]
builtin = "onemax:8"
[configurations."{name}"]
population_size = 4
[grid]
elitism = [0, 1]
"""


@pytest.mark.parametrize(
    "top, name, cause",
    [("", "random search", "Rename it"), ("", "elitism=1", "Rename it"), ('control = "mien"', "mine", "mean 'mine'")],
)
def test_a_taken_or_unknown_name_is_refused_before_any_run(top, name, cause, tmp_path, capsys):
    (tmp_path / "plan.toml").write_text(PLAN.format(top=top, name=name))
    assert main(["study", str(tmp_path / "plan.toml")]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "plan-results").exists()


def test_the_papers_table_is_written_against_the_control(tmp_path, monkeypatch):
    monkeypatch.setattr("simplega.study.report._picture", lambda *_, **__: "")
    (tmp_path / "plan.toml").write_text(PLAN.format(top='control = "random search"', name="hill climbing"))
    assert main(["study", str(tmp_path / "plan.toml")]) == 0
    for name in ("tables.tex", "tables.md", "report.html"):
        assert "Against random search" in (tmp_path / "plan-results" / name).read_text(encoding="utf-8")
