"""Generated families on which calculus fails. Each makes a vectorised problem to minimise, from a generator."""

import numpy as np

import simplega as sg


def on_reals(function, count, low=-2, high=2, constraints=()):
    return sg.Problem("", function, [sg.Real(low, high)] * count, "minimize", constraints, vectorized=True)


def rotation(count, rng):
    return np.linalg.qr(rng.normal(size=(count, count)))[0]


# Kinks and steps


def worst_error(rng):
    t = np.linspace(-1, 1, 60)
    wanted, powers = np.abs(t - rng.uniform(-0.5, 0.5)) ** 1.5, np.vander(t, 7)
    return on_reals(lambda x: np.abs(x @ powers.T - wanted).max(axis=1), 7, -4, 4)


def absolute_errors(rng):
    table = rng.normal(size=(60, 15)) * np.geomspace(1, 10, 15)
    wanted = table @ rng.uniform(-1, 1, 15) + rng.laplace(size=60)
    return on_reals(lambda x: np.abs(x @ table.T - wanted).sum(axis=1), 15)


def least_distance(rng):
    first, second = np.triu_indices(count := int(rng.integers(7, 11)), 1)

    def cost(x):
        points = x.reshape(len(x), count, 2)
        return -np.linalg.norm(points[:, first] - points[:, second], axis=2).min(axis=1)

    return on_reals(cost, 2 * count, 0, 1)


def steps(rng):
    centre, turn = rng.uniform(-1, 1, 6), rotation(6, rng)
    return on_reals(lambda x: np.floor(20 * np.abs((x - centre) @ turn)).sum(axis=1), 6)


def single_precision(rng):
    centre, turn = rng.uniform(-1, 1, 8), (rotation(8, rng) * np.geomspace(1, 30, 8)).astype(np.float32)
    return on_reals(lambda x: 1 + (((x - centre).astype(np.float32) @ turn) ** 2).sum(axis=1), 8)


def largest_eigenvalue(rng):
    parts = rng.normal(size=(11, 6, 6))
    parts += parts.transpose(0, 2, 1)
    return on_reals(lambda x: np.abs(np.linalg.eigvalsh(parts[0] + np.tensordot(x, parts[1:], 1))).max(axis=1), 10)


def misclassified(rng):
    table = rng.normal(size=(300, 8))
    labels = table @ rng.normal(size=8) + 0.3 * rng.normal(size=300) > 0
    return on_reals(lambda x: ((x @ table.T > 0) != labels).sum(axis=1), 8)


def farthest_customer(rng):
    customers = rng.random((40, 2))

    def cost(x):
        return np.linalg.norm(x.reshape(len(x), 4, 1, 2) - customers, axis=3).min(axis=1).max(axis=1)

    return on_reals(cost, 8, 0, 1)


def filter_ripple(rng):
    edge, grid = rng.uniform(0.25, 0.5), np.linspace(0, 1, 120)
    grid = grid[np.abs(grid - edge) > 0.06]
    waves = np.cos(np.pi * np.outer(np.arange(14), grid))
    return on_reals(lambda x: np.abs(x @ waves - (grid < edge)).max(axis=1), 14, -1, 1)


def single_precision_fit(rng):
    t = np.linspace(0, 4, 40, dtype=np.float32)

    def model(x):
        a, b, c, d, e = x.astype(np.float32).T[:, :, None]
        return a * np.exp(-b * t) * np.cos(c * t + d) + e

    wanted = model(rng.uniform(0.5, 2.5, (1, 5))) + rng.normal(0, 0.02, 40).astype(np.float32)
    return on_reals(lambda x: ((model(x) - wanted) ** 2).sum(axis=1), 5, 0, 3)


# Switches that govern reals: the first half of the variables are the switches


def switched(cost, count, *constraints):
    """Each amount is at most its switch."""
    link = sg.Constraint(lambda x: x[:, count:] - x[:, :count], upper=0)
    space = [sg.Integer(0, 1)] * count + [sg.Real(0, 1)] * count
    return sg.Problem(
        "", lambda x: cost(x[:, :count], x[:, count:]), space, "minimize", [link, *constraints], vectorized=True
    )


def few_assets(rng):
    factors, gains = rng.normal(size=(20, 4)), rng.uniform(0, 1, 20)
    risks = factors @ factors.T + np.diag(rng.uniform(0.2, 1, 20))
    whole = sg.Constraint(lambda x: x[:, 20:].sum(axis=1), equals=1)
    few = sg.Constraint(lambda x: x[:, :20].sum(axis=1), upper=3)
    return switched(lambda on, w: 1 + (w @ risks * w).sum(axis=1) - w @ gains, 20, whole, few)


def power_stations(rng):
    fixed, linear, square, sizes = rng.uniform([[2], [1], [1], [1]], [[8], [5], [6], [3]], (4, 10))
    demand = sg.Constraint(lambda x: x[:, 10:] @ sizes, equals=0.35 * sizes.sum())
    return switched(lambda on, load: on @ fixed + load @ linear + load**2 @ square, 10, demand)


def reactors(rng):
    fixed, running, rates = rng.uniform([[1], [1], [1]], [[4], [4], [4]], (3, 8))
    made = sg.Constraint(lambda x: np.log1p(x[:, 8:] * rates).sum(axis=1), lower=3)
    rivals = sg.Constraint(lambda x: x[:, 0:8:2] + x[:, 1:8:2], upper=1)
    return switched(lambda on, feed: on @ fixed + (np.exp(feed) - 1) @ running, 8, made, rivals)


def few_ingredients(rng):
    contents = rng.random((14, 10))
    wanted = contents.mean(axis=0) * 2
    few = sg.Constraint(lambda x: x[:, :14].sum(axis=1), upper=4)
    return switched(lambda on, amounts: ((amounts @ contents - wanted) ** 2).sum(axis=1), 14, few)


# Many reals

ROWS, COLUMNS = (np.mgrid[:16, :16].reshape(2, -1) + 0.5) / 16


def painted(inside, size, count, rng):
    """Half-transparent shapes, each of `size` numbers of which the last is its shade, against a blurred picture."""
    spots = rng.random((5, 3, 1))
    picture = (
        (spots[:, 2] * np.exp(-25 * ((ROWS - spots[:, 0]) ** 2 + (COLUMNS - spots[:, 1]) ** 2))).sum(axis=0).clip(0, 1)
    )

    def cost(x):
        canvas = np.zeros((len(x), len(ROWS)))
        for shape in x.reshape(len(x), count, size).transpose(1, 2, 0)[..., None]:
            canvas += 0.5 * inside(*shape[:-1]) * (shape[-1] - canvas)
        return ((canvas - picture) ** 2).mean(axis=1)

    return on_reals(cost, size * count, 0, 1)


def in_triangle(*corners):
    a, b, c = zip(corners[0::2], corners[1::2])
    sides = [(q[0] - p[0]) * (COLUMNS - p[1]) > (q[1] - p[1]) * (ROWS - p[0]) for p, q in ((a, b), (b, c), (c, a))]
    return (sides[0] == sides[1]) & (sides[1] == sides[2])


def in_disc(row, column, radius):
    return (ROWS - row) ** 2 + (COLUMNS - column) ** 2 < radius**2 / 9


# Schedules, routes and subsets


def flow_shop(rng):
    times = rng.integers(1, 100, (20, 6))

    def makespan(orders):
        done = np.zeros(orders.shape)
        for own in times.T:
            total = own[orders].cumsum(axis=1)
            done = total + np.maximum.accumulate(done - total + own[orders], axis=1)
        return done[:, -1]

    return sg.Problem("", makespan, sg.Permutation(20), vectorized=True)


def tardiness(rng):
    times, weights = rng.integers(1, 50, (2, 40))
    due = rng.uniform(0.1, 0.7, 40) * times.sum()

    def cost(orders):
        return (weights[orders] * np.maximum(times[orders].cumsum(axis=1) - due[orders], 0)).sum(axis=1)

    return sg.Problem("", cost, sg.Permutation(40), vectorized=True)


def hilly_route(rng):
    places = rng.random((40, 3))
    ways = places[None] - places[:, None]
    costs = np.linalg.norm(ways[..., :2], axis=2) * (1 + (ways[..., 2] > 0) * 0.5)
    return sg.Problem("", lambda o: costs[o, np.roll(o, -1, axis=1)].sum(axis=1), sg.Permutation(40), vectorized=True)


def cut(rng):
    edges = np.triu(rng.random((80, 80)) < 0.1, 1) * rng.uniform(0, 1, (80, 80))
    return sg.Problem(
        "", lambda bits: -((bits @ (edges + edges.T)) * (1 - bits)).sum(axis=1), sg.Bits(80), vectorized=True
    )


def coverage(rng):
    covers, worth = (rng.random((100, 200)) < 0.05).astype(float), rng.uniform(1, 5, 200)
    few = sg.Constraint(lambda bits: bits.sum(axis=1), upper=12)
    return sg.Problem("", lambda bits: -((bits @ covers > 0) @ worth), sg.Bits(100), "minimize", [few], vectorized=True)


def projects(rng):
    """Each has its own return, and some pairs gain from each other."""
    costs, returns = rng.uniform(1, 10, 70), np.triu(rng.uniform(0, 5, (70, 70)) * (rng.random((70, 70)) < 0.25))
    funds = sg.Constraint(lambda bits: bits @ costs, upper=0.25 * costs.sum())
    return sg.Problem("", lambda x: -(x @ returns * x).sum(axis=1), sg.Bits(70), "minimize", [funds], vectorized=True)


#: By name: the kind, the family, and the small and the large budget.
DEVELOPMENT = {
    "worst error": ("kinks", worst_error, 1000, 10_000),
    "absolute errors": ("kinks", absolute_errors, 2000, 20_000),
    "least distance": ("kinks", least_distance, 2000, 20_000),
    "steps": ("kinks", steps, 300, 3000),
    "single precision": ("kinks", single_precision, 1000, 10_000),
    "few assets": ("switches", few_assets, 5000, 25_000),
    "power stations": ("switches", power_stations, 2000, 20_000),
    "15 triangles": ("many", lambda rng: painted(in_triangle, 7, 15, rng), 1000, 4000),
    "100 triangles": ("many", lambda rng: painted(in_triangle, 7, 100, rng), 1000, 4000),
    "flow shop": ("discrete", flow_shop, 2000, 20_000),
    "cut": ("discrete", cut, 2000, 20_000),
    "coverage": ("discrete", coverage, 3000, 30_000),
}
SET_ASIDE = {
    "largest eigenvalue": ("kinks", largest_eigenvalue, 1000, 10_000),
    "misclassified": ("kinks", misclassified, 500, 5000),
    "farthest customer": ("kinks", farthest_customer, 1000, 10_000),
    "filter ripple": ("kinks", filter_ripple, 2000, 20_000),
    "single-precision fit": ("kinks", single_precision_fit, 500, 5000),
    "reactors": ("switches", reactors, 2000, 20_000),
    "few ingredients": ("switches", few_ingredients, 3000, 25_000),
    "60 discs": ("many", lambda rng: painted(in_disc, 4, 60, rng), 1000, 4000),
    "tardiness": ("discrete", tardiness, 4000, 40_000),
    "hilly route": ("discrete", hilly_route, 4000, 40_000),
    "projects": ("discrete", projects, 3000, 30_000),
}
