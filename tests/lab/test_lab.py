import math
import re
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from support import assert_same_run, regression_cases

import simplega as sg
from simplega import lab


def test_a_trace_tells_what_the_operators_really_did():
    trace, options = (
        lab.Trace(),
        {"algorithm": sg.GA(9, crossover=sg.NPoint(2), mutation=sg.BitFlip(0.1)), "generations": 6, "seed": 1},
    )
    assert_same_run(sg.maximize(sum, sg.Bits(12), watch=trace, **options), sg.maximize(sum, sg.Bits(12), **options))
    for selection, table, _ in trace.generations:
        pool = table["mating pool"]
        assert pool == [selection["string"][parent - 1] for parent in table["parent"]]
        for own, mate, cuts, flips, child in list(
            zip(pool, table["mate"], table["NPoint"], table["BitFlip"], table["offspring"])
        )[:9]:
            if mate:
                first, second = map(int, cuts.removeprefix("cut after ").split(","))
                other = pool[mate - 1] if mate <= 9 else table.note.split(")")[0][-12:]
                own = own[:first] + other[first:second] + own[second:]
            flipped = [place for place, (a, b) in enumerate(zip(own, child), start=1) if a != b]
            assert flips == ("flip " + ", ".join(map(str, flipped)) if flipped else "")


def test_the_penalty_and_the_shift_are_shown():
    limit, algorithm = sg.Constraint(lambda x: x, lower=2), sg.GA(penalty=sg.Penalty("quadratic", 10))
    table = lab.worked_generation(
        lambda x: x, sg.Integer(0, 7), [0, 2, 5], direction="minimize", algorithm=algorithm, constraints=limit
    ).tables[0]
    assert (table["violation"], table["penalty"], table["fitness"]) == ([2, 0, 0], [40, 0, 0], [0, 38, 35])
    assert "40 has been added" in table.note


@pytest.mark.parametrize(
    "space, phrase", [(sg.Trees(["+", "*"], ["a", "b"]), "becomes"), (sg.Karva("+*", "ab", genes=2), "redraw position")]
)
def test_programs_are_traced_in_every_form(space, phrase, tmp_path):
    sg.minimize(
        regression_cases().error(), space, algorithm=sg.GA(6), generations=3, watch=(trace := lab.Trace(2)), seed=1
    )
    for ending in ("txt", "md", "tex", "csv", "html"):
        trace.write(tmp_path / f"trace.{ending}")
        assert phrase in (text := (tmp_path / f"trace.{ending}").read_text()) and "1 later generations" in text


@pytest.mark.parametrize(
    "choices",
    [
        {"picks": [0, 1]},
        {"picks": [1]},
        {"cuts": [3]},
        {"flips": [7]},
        {"spins": [0.5, 2]},
        {"contestants": [(1, 2), (1, 1)]},
        {"crossover_draws": [0.1], "cuts": [None]},
        {"cuts": [1], "masks": ["010"]},
    ],
    ids=str,
)
def test_impossible_choices_are_refused(choices):
    with pytest.raises(ValueError):
        lab.worked_generation(pytest.fail, sg.Bits(3), ["000", "111"], **choices)


def test_the_schema_theorem_holds_on_average():
    totals = np.zeros(2)
    for seed in range(40):
        sg.maximize(
            sum, sg.Bits(8), algorithm=sg.GA(), generations=3, watch=(watch := lab.SchemaWatch("11*1****")), seed=seed
        )
        totals += [sum(watch.table["bound"][1:]), sum(watch.table["count"][1:])]
    assert totals[0] < totals[1] and len(watch.plot().lines) == 2


def test_pressure_matches_the_closed_forms():
    assert lab.selection_intensity(sg.Tournament(2)) == pytest.approx(1 / math.sqrt(math.pi), abs=2e-3)
    assert lab.selection_intensity(sg.Rank(1.6)) == pytest.approx(0.6 / math.sqrt(math.pi), abs=2e-3)
    assert lab.selection_intensity(sg.Truncation(0.2)) == pytest.approx(
        NormalDist().pdf(NormalDist().inv_cdf(0.8)) / 0.2, abs=2e-3
    )
    assert lab.selection_intensity(sg.Roulette(), mean=10) == pytest.approx(0.1, abs=2e-3)
    assert lab.takeover_time(sg.Tournament(3), 1000) == pytest.approx(
        (math.log(1000) + math.log(math.log(1000))) / math.log(3), abs=1
    )
    assert lab.takeover_time(sg.Roulette(), 100) == math.ceil(2 * math.log2(99))
    assert lab.takeover_time(sg.Truncation(0.5), 128) == 7 and lab.takeover_time(sg.Tournament(1)) == math.inf


@pytest.mark.parametrize("problem", [sg.problems.g08(), sg.problems.onemax(20)], ids=["landscape", "bits"])
def test_the_animation_has_a_frame_for_each_generation(problem, tmp_path):
    problem.solve(algorithm=sg.GA(10), generations=3, seed=1, watch=lab.Animation(tmp_path / "run.gif"))
    assert pytest.importorskip("PIL.Image").open(tmp_path / "run.gif").n_frames == 4


FIRST = ["01101", "11000", "01000", "10011"]


def worked(**choices):
    return lab.worked_generation(lambda x: x**2, sg.Integer(0, 31), FIRST, **choices)


@pytest.mark.parametrize(
    "selection, draws, heading",
    [
        (sg.Rank(), "spins", "spin"),
        (sg.StochasticUniversal(), "spins", "spin"),
        (sg.Tournament(3), "contestants", "contestants"),
    ],
)
def test_the_draws_of_a_trace_can_be_supplied_and_give_the_same_page(selection, draws, heading):
    algorithm = sg.GA(selection=selection, crossover_rate=0.5, mutation=sg.BitFlip(0.2))
    for seed in range(8):
        sg.maximize(
            lambda x: x**2,
            sg.Integer(0, 31),
            algorithm=replace(algorithm, population_size=4),
            initial=FIRST,
            generations=1,
            seed=seed,
            watch=(trace := lab.Trace()),
        )
        first, table, _ = trace.tables
        given = {
            draws: [[*map(int, cell.split(" v "))] if draws == "contestants" else cell for cell in table[heading]],
            "crossover_draws": table["crossover draw"][::2],
            "cuts": [int(cell.split()[-1]) for cell in table["NPoint"][::2] if cell],
            "flips": [
                (row, int(bit)) for row, cell in enumerate(table["BitFlip"], 1) for bit in re.findall(r"\d", cell)
            ],
        }
        again = worked(algorithm=algorithm, **given).tables[1]
        assert all(again[name] == table[name] for name in table.header) and not again.note
        assert ("interval" in first.header) == (draws == "spins")


def test_masks_and_crossed_strings_can_be_supplied():
    children = ["11000", "01101", "11000", "10011"]
    assert worked(picks=[1, 2, 2, 4], masks=["10101", None], flips=[]).tables[1]["offspring"] == children
    assert worked(picks=[1, 2, 2, 4], crossed=children, flips=[1]).tables[1]["offspring"] == ["01000", *children[1:]]


def test_what_is_left_out_is_marked_and_the_same_each_time():
    one, other = (worked(spins=[0.1, 0.55, 0.7, 0.95], cuts=[1, 3]) for _ in range(2))
    table = one.tables[1]
    assert repr(one) == repr(other) and "flips" in table.note and "cuts" not in table.note
    assert any(table["BitFlip"]) and all(cell.endswith("(drawn)") for cell in table["BitFlip"] if cell)


def test_the_rows_are_the_next_population_elite_included():
    table = worked(picks=[1, 2, 2, 4], cuts=[4, 2], flips=[], algorithm=sg.GA(elitism=1)).tables[1]
    assert table["offspring"] == ["01100", "11001", "11011", "11000"] and table["#"][-1] == "elite"
    assert "10011" in table.note


def test_a_repair_is_no_mutation_and_whole_numbers_are_whole():
    page = lab.worked_generation(
        lambda x: float(x),
        sg.Integer(0, 2**30),
        [123456788, 8],
        picks=[1, 2],
        cuts=[None],
        flips=[31],
        repair=lambda x: x - x % 2,
    )
    assert page.tables[1]["repair"] == ["changed", ""] and repr(page.tables[0]).count("123456788") == 2


@pytest.mark.parametrize("flips", [(3, 3), (3, 2), [3, 3], [(1, 3), 3]], ids=str)
def test_a_flip_without_its_brackets_is_not_taken_for_two(flips):
    with pytest.raises(ValueError, match=r"write flips=\[\("):
        sg.lab.worked_generation(abs, sg.Integer(0, 31), [13, 24, 8, 19], flips=flips)
