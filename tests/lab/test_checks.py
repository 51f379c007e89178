"""Students' operators: right ones pass and then run in a GA, and wrong ones are told what is wrong."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import simplega as sg
from simplega import lab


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


def flip_and_break(bits, rate):
    for place in range(len(bits)):
        if random.random() < rate:
            bits[place] ^= 1
            break
    return bits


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
    "never cuts after bit 7 of 8": lambda: lab.check_crossover(cut_at(lambda length: random.randrange(1, length - 1))),
    "bit 8 of 10": lambda: lab.check_crossover(cut_at(lambda length: random.randint(1, 7))),
    "bit 9 of 10": lambda: lab.check_mutation(lambda bits, rate: flip(bits[:8], rate) + bits[8:]),
    "returns nothing": lambda: lab.check_selection(lambda f, n: None),
    "less fit": lambda: lab.check_selection(
        lambda f, n: [min(random.sample(range(len(f)), 2), key=f.__getitem__) for _ in range(n)], sg.Tournament(2)
    ),
    "changes nothing": lambda: lab.check_crossover(cut_at(random.randrange)),
    "never cuts after bit 1": lambda: lab.check_crossover(cut_at(lambda length: length // 2)),
    "copy before you swap": lambda: lab.check_crossover(swap_views, lists=False),
    "repeats it": lambda: lab.check_selection(lambda f, n: wheel(f, 1) * n),
    "independently": lambda: lab.check_selection(lambda f, n: (wheel(f, 2) * n)[:n]),
    "spins anew": lambda: lab.check_selection(wheel, sg.StochasticUniversal()),
    "universal sampling": lambda: lab.check_selection(sg.StochasticUniversal(), sg.Roulette()),
    "equal fitness": lambda: lab.check_selection(lambda f, n: [f.index(v) for v in random.choices(f, f, k=n)]),
    "only the first": lambda: lab.check_selection(
        lambda f, n: [f.index(max(random.choices(f, k=2))) for _ in range(n)], sg.Tournament(2)
    ),
    "too coarse": lambda: lab.check_mutation(
        lambda bits, rate: [b ^ (random.randint(1, 100) <= rate * 100) for b in bits]
    ),
    "after the first flip": lambda: lab.check_mutation(flip_and_break),
    "crosses 100%": lambda: lab.check_crossover(lambda a, b, rate: swap_in_place(a, b)),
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
    from simplega.lab.checking.student import is_off

    chances = pytest.importorskip("scipy.stats").binom.pmf(np.arange(trials + 1), trials, chance)
    assert 200 * sum(each for count, each in enumerate(chances) if is_off(count, trials, chance)) < 1e-3


def places(tour, low=0, spare=0):
    return sorted(random.sample(range(low, len(tour) - spare), 2))


def swapped(tour, i, j):
    tour[i], tour[j] = tour[j], tour[i]
    return tour


def moved(tour, i, j):
    tour.insert(i, tour.pop(j))
    return tour


def reversed_between(tour, i, j):
    return tour[:i] + tour[i : j + 1][::-1] + tour[j + 1 :]


def shuffled_between(tour, i, j):
    return tour[:i] + random.sample(tour[i : j + 1], j + 1 - i) + tour[j + 1 :]


@pytest.mark.parametrize(
    "like, change",
    [
        (sg.SwapMutation(), swapped),
        (sg.InsertMutation(), moved),
        (sg.InversionMutation(), reversed_between),
        (sg.ScrambleMutation(), shuffled_between),
    ],
)
def test_a_mutation_of_orders_must_reach_every_place(like, change):
    random.seed(1)
    lab.check_mutation(lambda tour: change(tour, *places(tour)) if random.random() < 0.2 else tour, like=like)
    for diagnosis, draw in {
        "position 1 of": lambda tour: places(tour, low=1),
        "position 7 of": lambda tour: places(tour, spare=1),
        "position 8 of 12": lambda tour: places(tour[:7]),
        "Draw both places": lambda tour: (0, len(tour) - 1) if change is shuffled_between else (0, places(tour)[1]),
    }.items():
        with pytest.raises(lab.OperatorFault, match=diagnosis):
            lab.check_mutation(lambda tour, draw=draw: change(tour, *draw(tour)), like=like)


@pytest.mark.parametrize("like", [sg.OrderCrossover(), sg.PartiallyMapped(), sg.CycleCrossover(), sg.EdgeCrossover()])
def test_each_crossover_of_orders_passes_as_itself(like):
    def crossover(mother, father, rng):
        parents, run = np.array([mother, father]), SimpleNamespace(rng=rng, space=sg.Permutation(len(mother)))
        return like.apply(parents, like.draw(parents, run), run.space)[0]

    lab.check_crossover(crossover, like)


def test_list_operators_run_in_the_ga():
    algorithm = sg.GA(
        selection=lab.on_lists(wheel),
        crossover=lab.on_lists(cut_at(lambda length: 3)),
        mutation=lab.on_lists(lambda bits: flip(bits, 0.1)),
    )
    random.seed(1)
    assert sg.maximize(sum, sg.Bits(6), algorithm=algorithm, generations=20, seed=1).value == 6


def toggled(bit):
    return "1" if bit == "0" else "0"


def on_strings(chromosome, pm):
    return "".join(toggled(bit) if random.random() < pm else bit for bit in chromosome)


def on_characters(bits, rate):
    for place, bit in enumerate(bits):
        if random.random() < rate:
            bits[place] = toggled(bit)
    return bits


def without_return(bits, r):
    for place in range(len(bits)):
        bits[place] ^= random.random() < r


def at_a_rate(a, b, rate):
    return swap_in_place(a, b) if random.random() < rate else (a, b)


def one_child(x, y):
    cut = random.randrange(1, len(x))
    return x[:cut] + y[cut:]


def individuals(population, fitnesses, n):
    return [list(each) for each in random.choices(population, fitnesses, k=n)]


def no_replacement(pop, scores, k=3):
    return pop[max(random.sample(range(len(pop)), k), key=scores.__getitem__)]


def whole_pool(population, fitness, k):
    return [population[max(random.choices(range(len(fitness)), k=k), key=fitness.__getitem__)] for _ in population]


def ranks_by_sorting(fitness, n):
    order = sorted(range(len(fitness)), key=fitness.__getitem__)
    return random.choices(order, range(len(order)), k=n)


STYLES = [
    ("mutation", flip, {}),
    ("mutation", on_strings, {}),
    ("mutation", on_characters, {}),
    ("mutation", without_return, {}),
    ("mutation", lambda individual, indpb: (flip(individual, indpb),), {}),
    ("mutation", lambda bits, rate, rng: bits ^ (rng.random(len(bits)) < rate), {}),
    ("crossover", swap_in_place, {}),
    ("crossover", swap_views, {}),
    ("crossover", at_a_rate, {}),
    ("crossover", one_child, {}),
    ("crossover", lambda a, b, rng: cut_at(lambda length: rng.integers(1, length))(a, b), {}),
    ("selection", wheel, {}),
    ("selection", individuals, {}),
    ("selection", lambda fitness: wheel(fitness, 1)[0], {}),
    ("selection", no_replacement, {"like": sg.Tournament(3)}),
    ("selection", whole_pool, {"like": sg.Tournament(4)}),
    ("selection", ranks_by_sorting, {"like": sg.Rank(2)}),
]


@pytest.mark.parametrize("place, function, model", STYLES)
def test_what_passes_a_check_runs_in_a_ga(place, function, model):
    random.seed(1)
    getattr(lab, f"check_{place}")(function, **model)
    algorithm = sg.GA(**{"selection": sg.Tournament(), place: function})
    *_, last = sg.evolve(sum, sg.Bits(16), "minimize", algorithm=algorithm, generations=25, seed=1)
    assert last.best.value <= 1
    crossed = lab.steps.retell(last.breeding)[0].turns[0]
    assert function is one_child or (crossed.before.sum(axis=0) == crossed.after.sum(axis=0)).all()


def test_a_mutation_that_takes_a_rate_gets_the_textbooks():
    rates = []
    algorithm = sg.GA(2, mutation=lambda bits, rate: rates.append(rate) or bits)
    sg.maximize(sum, sg.Bits(20), algorithm=algorithm, generations=1)
    assert rates[-2:] == [0.05, 0.05]


def test_a_selection_of_individuals_is_shown_the_real_ones():
    algorithm = sg.GA(6, lambda population, fitness, n: [min(population)] * n)
    first, second = sg.evolve(sum, sg.Bits(12), algorithm=algorithm, generations=1, seed=1)
    assert set(second.breeding.picks) == {first.population.bits.index(min(first.population.bits))}


def test_an_endless_loop_is_reported():
    def stuck(bits, rate):
        place = 0
        while place < len(bits):
            if random.random() < 0:
                place += 1

    with pytest.raises(lab.OperatorFault, match="never returns"):
        lab.check_mutation(stuck)


def test_a_task_marks_itself(capsys):
    def unwritten(bits, rate):
        raise NotImplementedError

    for check in (
        lambda: lab.check_mutation(unwritten),
        *(lambda a=a: lab.check_answer(a, lab.answer_key(1 / 3), "Halve it.") for a in (0.67, 0.3333)),
    ):
        with lab.task("1"):
            check()
    assert capsys.readouterr().out.splitlines() == [
        "Task 1: not answered yet.",
        "Task 1: not right yet. It is not 0.67. Halve it.",
        "Task 1: right.",
    ]
