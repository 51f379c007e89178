"""What holds for every run, on spaces, algorithms and options drawn at random."""

import math
import zlib

import numpy as np
import pytest
from support import assert_same_run

import simplega as sg

VARIABLES = [
    lambda rng: sg.Real(-3, 5),
    lambda rng: sg.Real(1e-3, 10, log=True),
    lambda rng: sg.Real(0, 2, step=0.25, gray=True),
    lambda rng: sg.Integer(-2, int(rng.integers(0, 40))),
    lambda rng: sg.Choice([0.5, 7, 2]),
    lambda rng: sg.Bits(int(rng.integers(1, 12))),
]
SETTINGS = {
    "selection": [sg.Roulette(), sg.Rank(), sg.Tournament(3), sg.StochasticUniversal()],
    "scaling": [None, None, sg.WindowScaling(2)],
    "replacement": [None, None, sg.Plus(), sg.SteadyState(), sg.OneToOne()],
    "penalty": [None, sg.Penalty(), sg.AdaptivePenalty(1), sg.EpsilonLevels(5), sg.DeathPenalty()],
    "improver": [None, None, sg.Annealing(), sg.Restart(patience=1, growth=1.5), sg.Immigrants()],
}


def numbers_in(x):
    parts = x.values() if isinstance(x, dict) else [x]
    return np.concatenate([np.ravel(part).astype(float) for part in parts])


class Case:
    def __init__(self, seed):
        rng = np.random.default_rng(seed)

        def pick(options):
            return options[rng.integers(len(options))]

        variables = [pick(VARIABLES)(rng) for _ in range(rng.integers(1, 5))]
        named = {f"v{place}": each for place, each in enumerate(variables)}
        self.space = pick([variables[0], variables, named, sg.Permutation(int(rng.integers(3, 9)))])
        self.direction, self.fails, self.noisy = pick(["minimize", "maximize"]), rng.random() < 0.3, rng.random() < 0.2
        self.limit = pick([None, 0.5, -0.5, -5])
        ga = sg.GA(int(rng.integers(2, 12)), elitism=0, **{name: pick(each) for name, each in SETTINGS.items()})
        self.options = {
            "algorithm": pick([None, None, ga, ga, sg.Islands(ga, 2, every=2)]),
            "constraints": self.limit and sg.Constraint(self.load, upper=self.limit, cheap=bool(rng.random() < 0.3)),
            "max_evaluations": int(rng.integers(4, 150)),
            "generations": pick([4, 40]),
            "keep": pick([1, 3]),
            "cache": None if self.noisy else pick([None, True, 5]),
            "noisy": self.noisy,
            "seed": seed,
        }
        if self.options["algorithm"] is None:  # In an exhausted space, its searches are slow to idle.
            self.options["generations"] = 4
        if self.limit and self.options["constraints"].cheap:  # Those who are turned away cost none of the budget.
            self.options["generations"] = min(self.options["generations"], 4 if self.limit == -5 else 8)
        self.calls, self.interrupt_at, self.noise = [], None, rng

    def load(self, *x, **named):
        return float(np.cos(numbers_in(named or x[0]).sum()))

    def truth(self, x):
        numbers = numbers_in(x)
        if self.fails and zlib.crc32(numbers.tobytes()) % 5 == 0:
            raise ArithmeticError("no mesh")
        return float(np.sin(numbers @ np.arange(1, len(numbers) + 1) ** 2))

    def objective(self, *x, **named):
        if len(self.calls) == self.interrupt_at:
            self.interrupt_at = None
            raise KeyboardInterrupt
        self.calls.append(named or np.copy(x[0]))
        return self.truth(named or x[0]) + (self.noise.normal(0, 0.01) if self.noisy else 0)

    def run(self, **options):
        self.calls = []
        return getattr(sg, self.direction)(self.objective, self.space, catch=ArithmeticError, **self.options | options)

    def told(self, x):
        try:
            return self.truth(x)
        except ArithmeticError as error:
            return error

    def violation(self, x):
        return max(self.load(x) - self.limit, 0) if self.limit else 0

    def best_of_the_calls(self):
        sign = 1 if self.direction == "minimize" else -1
        values = [(self.violation(x), self.told(x)) for x in self.calls]
        return min(((broken, sign * value) for broken, value in values if isinstance(value, float)), default=None)

    def assert_true(self, result):
        assert result.evaluations == len(self.calls) <= self.options["max_evaluations"]
        if not result.top or math.isinf(result.value):  # Nothing was defined, or let through.
            assert self.best_of_the_calls() is None
            return
        assert result.feasible == (self.violation(result.x) == 0)
        assert result.value == (pytest.approx(self.truth(result.x), abs=0.06) if self.noisy else self.truth(result.x))
        assert self.noisy or (result.violation, -result.top[0].score) == self.best_of_the_calls()


@pytest.mark.parametrize("seed", range(200))
def test_the_answer_is_true_and_nothing_around_the_run_changes_it(seed, tmp_path):
    case, path = Case(seed), tmp_path / "run"
    try:
        whole = case.run()
    except ValueError as error:
        assert "gave a value" in str(error) and case.best_of_the_calls() is None
        return
    case.assert_true(whole)
    checks = sum(np.asarray(each).dtype == object for x in case.calls for each in [x] if not isinstance(x, dict))

    case.interrupt_at = made = seed % (whole.evaluations - 3 * bool(checks) or 1)
    try:
        case.run(checkpoint=path)
    except KeyboardInterrupt as interruption:
        case.assert_true(interruption.partial_result)
    resumed = case.run(resume=path if path.exists() else None, checkpoint=path)
    assert resumed.evaluations <= case.options["max_evaluations"]
    if case.noisy:
        return
    assert_same_run(resumed, whole)
    assert 0 <= len(case.calls) + made - whole.evaluations <= 7
    assert_same_run(case.run(watch=lambda generation: generation.history[-1]), whole)
    if seed % 20 == 0:
        assert_same_run(case.run(n_jobs=2), whole)

    # The calls that check for a wrap are not asked for.
    budget = case.options["max_evaluations"] - 3 * bool(checks)
    search = sg.Optimizer(case.space, case.direction, **case.options | {"max_evaluations": budget})
    while not search.done:
        some = search.ask()[::-2]
        search.tell([*map(case.told, some)], some)
    assert (search.result.history, search.result.bits) == (whole.history, whole.bits)
    assert checks or search.result.evaluations == whole.evaluations
