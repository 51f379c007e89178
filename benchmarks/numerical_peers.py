"""Other optimisers on a vectorised `Problem`, each restarted from random points until its `Meter` stops it.

All work in the unit box. Whole numbers are rounded. They may break an inequality by 1e-6, which we may not.
"""

import warnings

import numpy as np
from numerical_problems import TOLERANCE, target_of

import simplega as sg

ALLOWANCE = 1e-6
#: In place of an undefined value.
BAD = 1e12


class Stop(Exception):
    pass


class Meter:
    """Counts evaluations, and notes the first that solves the problem. Asking twice about one point costs one."""

    def __init__(self, problem, budget):
        self.problem, self.budget, self.target = problem, budget, target_of(problem)
        self.low, self.high = np.array([(each.low, each.high) for each in problem.space], dtype=float).T
        self.whole = np.array([isinstance(each, sg.Integer) for each in problem.space])
        self.low, self.high = self.low - 0.499 * self.whole, self.high + 0.499 * self.whole
        self.size = len(self.low)
        self.functions = {constraint.name: constraint.fn for constraint in problem.constraints}
        self.count, self.solved_at, self.recent = 0, np.inf, {}

    def batch(self, unit):
        x = self.low + np.clip(unit, 0, 1) * (self.high - self.low)
        x = np.where(self.whole, x.round(), x)
        f = np.nan_to_num(self.problem.objective(x), nan=BAD)
        g, h = self._limits("g", x), self._limits("h", x)
        solved = (f <= self.target) & (g <= ALLOWANCE).all(axis=1) & (np.abs(h) <= TOLERANCE).all(axis=1)
        if solved.any():
            self.solved_at = self.count + 1 + solved.argmax()
        self.count += len(x)
        if solved.any() or self.count >= self.budget:
            raise Stop
        return f, g, h

    def _limits(self, name, x):
        if name not in self.functions:
            return x[:, :0]
        return np.nan_to_num(self.functions[name](x), nan=BAD).reshape(len(x), -1)

    def one(self, unit):
        if (key := np.asarray(unit).tobytes()) not in self.recent:
            if len(self.recent) > 10 * self.size:
                del self.recent[next(iter(self.recent))]
            self.recent[key] = [each[0] for each in self.batch(np.array([unit]))]
        return self.recent[key]

    def inequalities(self, unit):
        """With each equality as the two sides of its band."""
        _, g, h = self.one(unit)
        return np.concatenate([g, h - 0.99 * TOLERANCE, -h - 0.99 * TOLERANCE])


def slsqp(meter, rng):
    from scipy.optimize import minimize

    start = rng.random(meter.size)
    f, g, h = meter.one(start)
    constraints = [{"type": "ineq", "fun": lambda x: -meter.one(x)[1]}] * bool(len(g))
    constraints += [{"type": "eq", "fun": lambda x: meter.one(x)[2]}] * bool(len(h))
    settings = {"bounds": [(0, 1)] * meter.size, "constraints": constraints, "options": {"maxiter": 200, "ftol": 1e-10}}
    minimize(lambda x: meter.one(x)[0] / max(abs(f), 1), start, method="SLSQP", **settings)


def cobyla(meter, rng):
    """NLopt's, since SciPy's is written in Python and a hundred times slower."""
    import nlopt

    def limits(result, x, _):
        result[:] = meter.inequalities(x)

    start = rng.random(meter.size)
    search = nlopt.opt(nlopt.LN_COBYLA, meter.size)
    search.set_min_objective(lambda x, _: float(meter.one(x)[0]))
    search.add_inequality_mconstraint(limits, np.zeros(len(meter.inequalities(start))))
    search.set_lower_bounds(0)
    search.set_upper_bounds(1)
    search.set_xtol_abs(1e-10)
    search.set_maxeval(1000 * meter.size)
    try:
        search.optimize(start)
    except (nlopt.RoundoffLimited, nlopt.runtime_error, nlopt.invalid_argument, SystemError):
        if meter.solved_at < np.inf or meter.count >= meter.budget:
            raise Stop from None


def pycma(meter, rng):
    import cma

    options = {"bounds": [0, 1], "seed": int(rng.integers(1, 2**31)), "verbose": -9, "maxfevals": 3000 * meter.size}
    fitness = cma.ConstrainedFitnessAL(lambda x: meter.one(x)[0], lambda x: list(meter.inequalities(x)), logging=0)
    search = cma.CMAEvolutionStrategy(rng.random(meter.size), 0.25, options | {"tolstagnation": 0})
    while not search.stop():
        points = search.ask()
        search.tell(points, [fitness(point) for point in points])
        fitness.update(search)


def pymoo(meter, rng):
    """Its differential evolution, which solves more of these than its GA does."""
    from pymoo.algorithms.soo.nonconvex.de import DE
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Same(Problem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"], out["G"], out["H"] = meter.batch(x)

    _, g, h = meter.one(rng.random(meter.size))
    same = Same(n_var=meter.size, n_ieq_constr=len(g), n_eq_constr=len(h), xl=0, xu=1)
    algorithm = DE(pop_size=100, variant="DE/rand/1/bin", CR=0.9, F=0.6)
    minimize(same, algorithm, ("n_eval", meter.budget), seed=int(rng.integers(2**31)))


PEERS = {"SLSQP": slsqp, "COBYLA": cobyla, "pycma": pycma, "pymoo": pymoo}


def evaluations_to_solve(peer, problem, budget, seed):
    meter, rng = Meter(problem, budget), np.random.default_rng(seed)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            while True:
                PEERS[peer](meter, rng)
        except Stop:
            return meter.solved_at
