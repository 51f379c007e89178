"""The table that a paper asks for: problems by configurations."""

from __future__ import annotations

from collections.abc import Sequence

from ..tables.table import Numbers, Table
from .leads import pairwise
from .statistics import mean_and_deviation
from .summaries import Contest

MARKS = "+=-"


def paper_table(contests: Sequence[Contest], control: str, digits: int, caption: str, label: str) -> Table:
    names = [*contests[0].group]
    marks = [_marks(contest, control) for contest in contests]
    rows, bold = [], []
    for contest, own in zip(contests, marks):
        texts, merits = zip(*(_cell(contest, name, digits) for name in names))
        cells = (f"{text} {own[name]}" if name in own else text for name, text in zip(names, texts))
        rows.append([contest.problem.name, *map(Numbers, cells)])
        bold.append([False, *(merit == max(merits) and merit[0] > 0 for merit in merits)])
    tallies = (" / ".join(str(sum(own.get(name) == mark for own in marks)) for mark in MARKS) for name in names)
    rows.append(
        [Numbers(" / ".join(MARKS)), *("control" if name == control else each for name, each in zip(names, tallies))]
    )
    return Table(caption, ["problem", *names], rows, _note(contests, control), bold, label, has_total=True)


def _marks(contest: Contest, control: str) -> dict[str, str]:
    tests = pairwise(contest.standings, [(name, control) for name in contest.group if name != control])
    return {test.first: {test.first: "+", None: "=", control: "-"}[test.better] for test in tests}


def _cell(contest: Contest, name: str, digits: int) -> tuple[str, tuple[int, float]]:
    """Its text; and its merit, in which means that print alike tie."""
    answers, runs = contest.answers(name), len(contest.group[name])
    count = f" ({len(answers)}/{runs})" * (len(answers) < runs)
    if not answers:
        return f"{contest.median(name)}{count}", (0, 0)
    texts = [
        f"{number:#.{digits}g}".replace(".e", "e").rstrip(".") if number else "0"
        for number in mean_and_deviation(answers)
        if number is not None
    ]
    return " \u00b1 ".join(texts) + count, (len(answers), contest.sign * float(texts[0]))


def _note(contests: Sequence[Contest], control: str) -> str:
    first = contests[0]
    larger = [contest.problem.name + " (hypervolume)" * contest.has_fronts for contest in contests if contest.sign > 0]
    runs = len(first.group[control])
    elsewhere = ", and smaller elsewhere" if len(larger) < len(contests) else ""
    sentences = [
        f"Mean \u00b1 standard deviation of {runs} runs;" if runs > 1 else "One run each;",
        "the best is in bold.",
        f"Larger is better on {', '.join(larger)}{elsewhere}." if larger else "Smaller is better.",
        f"Against {control}, + is better, - is worse, and = is not shown to differ, by a Mann-Whitney test at 0.05 "
        "with Holm's correction within each problem.",
        first.lead.too_few,
    ]
    if any(any(contest.failed.values()) for contest in contests):
        sentences.append(
            "(k/n): only k runs ended feasible, and the mean is theirs. Bold goes first to the most feasible runs, "
            "and the test ranks the other runs last, by their violation."
        )
    for names in dict.fromkeys(names for contest in contests for names in contest.identical):
        problems = ", ".join(contest.problem.name for contest in contests if names in contest.identical)
        sentences.append(f"{names} made identical runs on {problems}.")
    return " ".join(filter(None, sentences))
