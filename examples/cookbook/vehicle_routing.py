"""Three vans serve twelve customers. One order holds every route, with a return to the depot, 0, between them."""

import functools
import itertools
import math

import numpy as np

import simplega as sg

PLACES = [(0.5, 0.5), *np.random.default_rng(1).random((12, 2)).tolist()]
LOADS, CAPACITY, VANS = [0, 3, 5, 4, 6, 3, 4, 5, 3, 6, 4, 3, 4], 19, 3
CUSTOMERS = range(1, 13)


def routes(stops):
    return [list(route) for is_route, route in itertools.groupby(stops, bool) if is_route]


def distance(stops):
    return sum(math.dist(PLACES[one], PLACES[other]) for one, other in itertools.pairwise([0, *stops, 0]))


def overload(stops):
    return sum(max(sum(LOADS[stop] for stop in route) - CAPACITY, 0) for route in routes(stops))


def draw(stops, axes):
    for route in routes(stops):
        axes.plot(*np.take(PLACES, [0, *route, 0], axis=0).T, "o-")
    axes.plot(*PLACES[0], "ks", markersize=12)
    axes.set(xticks=[], yticks=[], aspect="equal", xlabel=f"distance {distance(stops):.3f}")


space, limit = sg.Permutation([*CUSTOMERS] + [0] * (VANS - 1)), sg.Constraint(overload, upper=0)
algorithm = sg.GA(200, sg.Tournament(2), mutation=sg.InversionMutation(0.5), replacement=sg.Plus(distinct=True))
film = sg.lab.Animation("vehicle_routing.gif", draw=draw)
result = sg.minimize(distance, space, constraints=limit, algorithm=algorithm, generations=128, watch=film, seed=1)
print(routes(result.x), result.value)


@functools.cache
def least(left, vans):
    """By brute force: every load that a van could take, in every order."""
    if vans == 1:
        return math.inf if overload(left) else min(map(distance, itertools.permutations(left)))
    loads = (load for count in range(6) for load in itertools.combinations(left[1:], count) if not overload(load))
    return min(least((left[0], *load), 1) + least(tuple(sorted({*left[1:]} - {*load})), vans - 1) for load in loads)


assert result.feasible and math.isclose(result.value, least(tuple(CUSTOMERS), VANS))
