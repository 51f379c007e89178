"""Every space with every kind of part: each combination keeps the invariants, or is refused before the run."""

import itertools

import numpy as np
import pytest
from support import assert_same_run, regression_cases

import simplega as sg

CASES = regression_cases()
SPACES = {
    "bits": (sg.Bits(14), lambda x: float(np.sin(x @ np.arange(14) ** 2)), lambda x: x.sum()),
    "numbers": (
        [sg.Real(-2, 2, gray=True), sg.Integer(0, 9), sg.Choice([1, 3, 2])],
        lambda x: float(np.sin(x).sum()),
        lambda x: x.sum(),
    ),
    "trees": (sg.Trees(["+", "*", "/"], ["a", "b"], (-1, 1), max_size=25), CASES.error(), sg.program_size),
    "karva": (sg.Karva("+*S", "ab", head=3, genes=2, constants=(-1, 1)), CASES.error(), sg.program_size),
}
PARTS = {
    "selection": [
        sg.Roulette(),
        sg.StochasticUniversal(),
        sg.Rank(),
        sg.ExponentialRank(),
        sg.Tournament(3),
        sg.InverseTournament(),
        sg.Truncation(),
        sg.Everyone(),
    ],
    "scaling": [None, sg.LinearScaling(), sg.SigmaScaling(), sg.WindowScaling(3)],
    "replacement": [
        None,
        sg.Plus(),
        sg.Plus(3, distinct=True),
        sg.Comma(),
        sg.OneToOne(),
        sg.SteadyState("worst"),
        sg.SteadyState("parent", True),
        sg.SteadyState("tournament", children=1),
    ],
    "penalty": [
        "unconstrained",
        None,
        sg.Penalty("quadratic", 3),
        sg.Penalty("exponential"),
        sg.DeathPenalty(),
        sg.DynamicPenalty(),
        sg.AdaptivePenalty(1),
        sg.StochasticRanking(),
        sg.EpsilonLevels(4),
    ],
    "improver": [
        None,
        None,
        sg.Restart(patience=1),
        sg.Decimation(2, 2),
        sg.OptimalMixing(),
        sg.Projection(2),
        sg.LocalSearch(),
    ],
    "stop": [
        {"generations": 12},
        {"max_evaluations": 83},
        {"stall": 4},
        {"target": -99, "generations": 6},
        {"max_seconds": 60, "max_evaluations": 50},
    ],
    "extra": [{}, {"cache": 9}, {"noisy": True}, {"keep": 3}, {"n_jobs": 2, "max_evaluations": 30}],
    "form": ["plain", "plain", "traced", "islands", "pareto", "default"],
}


def expected_refusal(name, parts, size):
    """The words of the message, for each combination that cannot work."""
    form, improver, penalty = parts["form"], parts["improver"], parts["penalty"]
    if form == "default":
        return None
    if isinstance(improver, sg.OptimalMixing) and name in ("trees", "karva"):
        return "OptimalMixing does not work"
    if isinstance(improver, sg.Projection) and name != "numbers":
        return "Projection does not work"
    if isinstance(improver, sg.LocalSearch) and name != "numbers":
        return "LocalSearch does not work"
    if form == "islands" and size == 1:
        return "fewer migrants"
    if form == "pareto" and isinstance(penalty, sg.Penalty | sg.DynamicPenalty | sg.AdaptivePenalty):
        return "no sum to add a penalty to"
    return None


def drawn_cases():
    """Each space meets each choice of each part twice, with the other parts drawn at random."""
    rng = np.random.default_rng(2027)
    for space, (part, choices), _ in itertools.product(SPACES, PARTS.items(), range(2)):
        for choice in choices:
            drawn = {name: options[rng.integers(len(options))] for name, options in PARTS.items()}
            drawn["extra"] = {} if "n_jobs" in drawn["extra"] else drawn["extra"]  # Workers are slow to ask.
            yield space, drawn | {part: choice}, int(rng.integers(1, 9)), int(rng.integers(1000))


def pairs_in(name, parts, size, _):
    """Every two choices that meet in this case. The default uses none of a GA's parts, nor does a refused run."""
    if refusal := expected_refusal(name, parts, size):
        return {(name, refusal)}
    if parts["form"] == "default":
        parts = {part: parts[part] for part in ("stop", "extra", "form")} | {
            "free": parts["penalty"] == "unconstrained"
        }
    return set(itertools.combinations(map(repr, [name, size, *parts.items()]), 2))


def combinations():
    """Few of the drawn cases, in which all the same pairs of choices meet."""
    cases = [(pairs_in(*case), case) for case in drawn_cases()]
    unmet = set().union(*(pairs for pairs, _ in cases))
    while unmet:
        pairs, case = max(cases, key=lambda each: len(each[0] & unmet))
        unmet -= pairs
        yield case


@pytest.mark.parametrize(
    "name, parts, size, seed", list(combinations()), ids=lambda each: each if isinstance(each, str) else ""
)
def test_a_combination(name, parts, size, seed, tmp_path, monkeypatch):
    monkeypatch.setattr("simplega.running.evolution.IDLE_CHILDREN", 300)  # So that a spent cache ends a run soon.
    space, function, measure = SPACES[name]
    calls, constrained, form = [], parts["penalty"] != "unconstrained", parts["form"]

    def objective(x):
        calls.append((max(measure(x) - 6, 0) * constrained, function(x)))
        return calls[-1][1]

    settings = {part: parts[part] for part in ("selection", "scaling", "replacement", "improver")}
    algorithm = sg.GA(size, elitism=0, penalty=parts["penalty"] if constrained else None, **settings)
    algorithm = {"islands": sg.Islands(algorithm, 3, every=2), "default": None}.get(form, algorithm)
    goal = sg.Pareto(objective, measure) if form == "pareto" else objective
    options = {
        "algorithm": algorithm,
        "seed": seed,
        "constraints": [sg.Constraint(measure, upper=6)] * constrained,
        **parts["stop"],
        **parts["extra"],
    }
    if form == "default":
        options.setdefault("max_evaluations", 1100)
    if refusal := expected_refusal(name, parts, size):
        with pytest.raises(ValueError, match=refusal):
            sg.evolve(goal, space, "minimize", **options)
        assert not calls
        return

    sizes = set()
    watchers = [lambda generation: sizes.add(len(generation.population)), *[sg.lab.Trace()] * (form == "traced")]
    whole = sg.minimize(goal, space, watch=watchers, **options)
    assert (
        form == "default"
        or len(sizes) == 1
        and ("noisy" in options or sizes == {min(size * (3 if form == "islands" else 1), whole.evaluations)})
    )
    assert whole.evaluations <= options.get("max_evaluations", np.inf)
    if "n_jobs" not in options:
        assert whole.evaluations == len(calls) and (whole.violation, np.ravel(whole.value)[0]) == min(calls)

    # Stopped anywhere and resumed, with no trace and no workers, it is the same run.
    calls.clear()
    options.pop("n_jobs", None)
    sg.minimize(goal, space, checkpoint=tmp_path / "run", **options | {"max_evaluations": 1 + seed % whole.evaluations})
    resumed = sg.minimize(goal, space, resume=tmp_path / "run", **options)
    if "noisy" in options:  # The first part has paid for a contest of its own.
        assert 0 <= len(calls) - resumed.evaluations <= 7
        assert resumed.evaluations <= options.get("max_evaluations", np.inf)
    else:
        assert_same_run(resumed, whole)
        assert 1 <= len(calls) - whole.evaluations <= 7  # A few calls check that the function is the same.
