import math
import random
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
                own = own[:first] + pool[mate - 1][first:second] + own[second:]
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
    "choices", [{"picks": [0, 1]}, {"picks": [1]}, {"cuts": [3]}, {"flips": [7]}, {"spins": [0.5, 2]}], ids=str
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


def wheel(fitness, n):
    return random.choices(range(len(fitness)), fitness, k=n)


def cut_at(draw):
    def crossover(a, b):
        cut = draw(len(a))
        return a[:cut] + b[cut:], b[:cut] + a[cut:]

    return crossover


def flip(bits, rate):
    return [1 - bit if random.random() < rate else bit for bit in bits]


def array_crossover(a, b, rng):
    cut = rng.integers(1, len(a))
    return np.concatenate([a[:cut], b[cut:]]), np.concatenate([b[:cut], a[cut:]])


def swap_in_place(a, b):
    cut = random.randint(1, len(a) - 1)
    a[cut:], b[cut:] = b[cut:], a[cut:]
    return a, b


def swap_views(a, b, rng):
    first, second, cut = a.copy(), b.copy(), rng.integers(1, len(a))
    first[cut:], second[cut:] = second[cut:], first[cut:]
    return first, second


def flip_one_bit_of_some(bits, rate):
    place = random.randrange(len(bits)) if random.random() < rate else None
    return [bit ^ (at == place) for at, bit in enumerate(bits)]


def encode_real(x):
    return format(round(x * 31), "05b")


RIGHT = {
    "wheel": lambda: lab.check_selection(wheel),
    "built-in": lambda: lab.check_selection(sg.StochasticUniversal()),
    "tournament": lambda: lab.check_selection(
        lambda f, n: [max(random.choices(range(len(f)), k=2), key=f.__getitem__) for _ in range(n)], sg.Tournament(2)
    ),
    "lists": lambda: lab.check_crossover(cut_at(lambda length: random.randint(1, length - 1))),
    "arrays": lambda: lab.check_crossover(array_crossover),
    "uniform": lambda: lab.check_crossover(
        lambda a, b, rng: (np.where(m := rng.random(len(a)) < 0.5, a, b), np.where(m, b, a)), sg.Uniform()
    ),
    "flip": lambda: lab.check_mutation(flip),
    "fixed rate": lambda: lab.check_mutation(lambda bits, rng: bits ^ (rng.random(bits.size) < 0.05), rate=0.05),
    "encoding": lambda: lab.check_encoding(encode_real, lambda bits: int(bits, 2) / 31, sg.Real(0, 1, bits=5)),
}
WRONG = {
    "off by one": lambda: lab.check_selection(lambda f, n: [pick + 1 for pick in wheel(f, n)]),
    "never picks index 3": lambda: lab.check_selection(lambda f, n: wheel(f[:-1], n)),
    "ignores fitness": lambda: lab.check_selection(lambda f, n: wheel([1] * len(f), n)),
    "favours the less fit": lambda: lab.check_selection(lambda f, n: wheel([1 / (1 + each) for each in f], n)),
    "is biased": lambda: lab.check_selection(lambda f, n: wheel([each + 1 for each in f], n)),
    "not fitness values": lambda: lab.check_selection(lambda f, n: random.choices(f, f, k=n)),
    "returns 4 picks": lambda: lab.check_selection(lambda f, n: wheel(f, len(f))),
    "the last place": lambda: lab.check_crossover(cut_at(lambda length: random.randrange(1, length - 1))),
    "changes nothing": lambda: lab.check_crossover(cut_at(random.randrange)),
    "never cuts after bit 1": lambda: lab.check_crossover(cut_at(lambda length: length // 2)),
    "edits what it is given": lambda: lab.check_crossover(swap_in_place),
    "loses a bit": lambda: lab.check_crossover(swap_views),
    "per string": lambda: lab.check_mutation(flip_one_bit_of_some),
    "half of the time": lambda: lab.check_mutation(
        lambda bits, rate: [random.randint(0, 1) if random.random() < rate else bit for bit in bits]
    ),
    "never flips bit 8": lambda: lab.check_mutation(lambda bits, rate: flip(bits[:-1], rate) + bits[-1:]),
    "never turns a 1": lambda: lab.check_mutation(
        lambda bits, rate: [1 if random.random() < rate else bit for bit in bits]
    ),
    "return missing": lambda: lab.check_mutation(lambda bits, rate: None),
    "most significant": lambda: lab.check_encoding(
        lambda x: format(x, "05b")[::-1], lambda bits: int(bits[::-1], 2), sg.Integer(0, 31)
    ),
    "should be 5": lambda: lab.check_encoding(lambda x: format(x, "b"), lambda bits: int(bits, 2), sg.Integer(0, 31)),
    "upper end": lambda: lab.check_encoding(encode_real, lambda bits: int(bits, 2) / 32, sg.Real(0, 1, bits=5)),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_operator_passes(name):
    random.seed(1)
    assert RIGHT[name]().endswith(".")


@pytest.mark.parametrize("diagnosis", WRONG)
def test_typical_mistakes_are_put_into_words(diagnosis):
    random.seed(1)
    with pytest.raises(AssertionError, match=f"(?s){diagnosis}.*Example"):
        WRONG[diagnosis]()


@pytest.mark.parametrize("trials, chance", [(3000, 1 / 7), (3000, 0.02), (12_000, 0.4), (3000, 0.02**4), (50, 0.0)])
def test_false_alarms_are_rarer_than_one_in_a_thousand(trials, chance):
    """The exact binomial chance that a comparison objects, times the most comparisons that a check makes."""
    from simplega.lab.student import is_off

    chances = pytest.importorskip("scipy.stats").binom.pmf(np.arange(trials + 1), trials, chance)
    assert 200 * sum(each for count, each in enumerate(chances) if is_off(count, trials, chance)) < 1e-3


def test_list_operators_run_in_the_ga():
    algorithm = sg.GA(
        selection=lab.on_lists(wheel),
        crossover=lab.on_lists(cut_at(lambda length: 3)),
        mutation=lab.on_lists(lambda bits: flip(bits, 0.1)),
    )
    random.seed(1)
    assert sg.maximize(sum, sg.Bits(6), algorithm=algorithm, generations=20, seed=1).value == 6


@pytest.mark.parametrize("problem", [sg.problems.g08(), sg.problems.onemax(20)], ids=["landscape", "bits"])
def test_the_animation_has_a_frame_for_each_generation(problem, tmp_path):
    problem.solve(algorithm=sg.GA(10), generations=3, seed=1, watch=lab.Animation(tmp_path / "run.gif"))
    assert pytest.importorskip("PIL.Image").open(tmp_path / "run.gif").n_frames == 4
